//! Feeds damaged files and odd names to the readers: none may panic, and a refusal has a message and names the file.

use std::io::Write;

use proptest::prelude::*;

use super::toml_file::TomlFile;
use super::*;
use crate::base::fuzzing::damaged;
use crate::base::{Cache, Size};

const PROBLEM: &str = include_str!("../../problems/ddr/problem.toml");
const SETTINGS: &str = "include = ['.']\ncache_size = '1GB'\n[languages.x]\nlike = 'cpp'\nrun = ['{binary}']\n\
                        [profiles.p.languages.x]\ntime_factor = 2\n";

fn small_zip() -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in ["a/1.in", "a/1.out"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"1 2 3 1 2 3\n").unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn is_ok_or_explained<T>(result: Result<T>) -> bool {
    result.err().map(Diagnostic::from).is_none_or(|fault| fault.file.is_some() && !fault.message.is_empty())
}

#[test]
fn every_built_in_profile_can_be_built() {
    let settings = Settings::built_in();
    for name in ["default", "boj", "codeforces", "atcoder", "cses", "kattis"] {
        assert_eq!(settings.profile(name).unwrap().name, name);
    }
}

proptest! {
    #![proptest_config(crate::base::fuzzing::property_config(300))]

    #[test]
    fn damaged_files_are_read_or_explained(
        problem in damaged(PROBLEM.into()),
        settings_file in damaged(SETTINGS.into()),
        zip in damaged(small_zip()),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open_in(folder.path(), Cache::DEFAULT_SIZE_CAP).unwrap();
        let (settings, diagnostics) = (Settings::built_in(), Diagnostics::default());
        let loader = Loader::new(&cache, &settings, Overrides::default(), &diagnostics);
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("problems/ddr/problem.toml");
        let file = |bytes: &[u8]| TomlFile { path: path.clone(), text: text::decode(bytes).unwrap_or_default() };
        prop_assert!(is_ok_or_explained(problem_toml::from_file(&loader, &file(&problem), &settings)));
        prop_assert!(is_ok_or_explained(settings.with(&file(&settings_file))));
        std::fs::write(folder.path().join("tests.zip"), zip).unwrap();
        prop_assert!(is_ok_or_explained(test_files::find(&loader, &folder.path().join("tests.zip"), 1, &Default::default())));
        std::fs::write(lock::path(folder.path()), problem).unwrap();
        prop_assert!(is_ok_or_explained(lock::read(folder.path())));
    }

    #[test]
    fn fuzz_any_test_name_or_limit_is_read_or_refused(
        name in r"(in|inp|out|input|expected|txt|a|[./_ 가İé⑴0-9,]|\PC){0,10}",
    ) {
        prop_assert!(!test_names::may_be_an_actual_output(&name) || test_names::has_marker_word(&name));
        prop_assert!(test_names::parse(&name, "out").is_none_or(|parsed| !parsed.test.is_empty()));
        prop_assert!(crate::base::units::parse_duration(&name).ok().is_none_or(|time| !time.is_zero()));
        prop_assert!(name.parse::<Size>().ok().is_none_or(|size| size.0 > 0));
    }
}
