//! Reads the problems of testcase.ac, a site that finds counterexamples for problems of BOJ (Baekjoon Online Judge) and
//! others. A problem is a folder of files whose names say what they are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::package::{FAILURES, Package};
use super::yaml::Yaml;
use crate::base::{Result, files, platform, text};
use crate::load::unused_files;
use crate::model::{Expectation, Helper, Program, Protocol, Recipe, Referee, Solution, Test};

pub const FILE_NAME: &str = "metadata.yaml";
/// testcase.ac runs each generator this many times when it checks a problem.
const TESTS_PER_GENERATOR: usize = 100;
const KEYS: [&str; 8] =
    ["title", "externalLink", "timeLimitMs", "memoryLimitMb", "isSpecialJudge", "outputOnly", "codes", "authors"];

pub fn has_programs(children: &[PathBuf]) -> bool {
    let mut names = children.iter().map(|child| files::name_of(child));
    names.any(|name| name.starts_with("correct") || name == "validator.cpp")
}

/// Returns the id of a problem's folder: `1000` for `testcase/boj/1000`, and `koi-2019-1` for `testcase/koi/2019/1`.
pub fn id_of(folder: &Path) -> String {
    let is_of_boj = files::parent(folder).ends_with("boj");
    let top = folder.ancestors().skip(1).find(|top| top.ends_with("testcase") && !is_of_boj);
    top.and_then(|top| folder.strip_prefix(top).ok())
        .map_or_else(|| files::name_of(folder), |path| path.to_string_lossy().replace('/', "-"))
}

/// Returns the problem folders that these names (of a submission or its folder, say) could refer to, which saves
/// walking thousands of problems. Returns `None` unless `library` is a clone of testcase.ac's repository, or its
/// `testcase` or `testcase/boj` folder.
pub fn candidates_in(library: &Path, names: &[String]) -> Option<Vec<PathBuf>> {
    let boj_folder = [library.join("testcase/boj"), library.join("boj"), library.to_owned()]
        .into_iter()
        .find(|folder| folder.ends_with("testcase/boj") && folder.is_dir())?;
    let numbers =
        names.iter().flat_map(|name| name.split(|c: char| !c.is_ascii_digit())).filter(|number| !number.is_empty());
    // Outside `boj`, an id is a path with `-` in place of `/`, as `id_of` makes it.
    let others = names
        .iter()
        .filter(|name| !name.contains('.'))
        .map(|name| files::parent(&boj_folder).join(name.replace('-', "/").trim_start_matches('/')));
    let mut folders: Vec<PathBuf> = numbers.map(|number| boj_folder.join(number)).chain(others).collect();
    folders.sort();
    folders.dedup();
    Some(folders)
}

pub fn read(package: &mut Package<'_>) -> Result<()> {
    let folder = package.problem.folder.clone();
    let metadata = package.read_yaml(&package.problem.source)?;
    metadata.warn_of_unknown_keys(&KEYS, package.loader.diagnostics);
    package.problem.about.title = metadata.get("title").text().unwrap_or_default();
    package.problem.about.url = metadata.get("externalLink").text().unwrap_or_default();
    if let Some(millis) = metadata.get("timeLimitMs").number()?.filter(|&millis| millis != 0.0) {
        package.problem.run.limits.time = package.seconds("the time limit", millis / 1000.0)?;
    }
    if let Some(mib) = metadata.get("memoryLimitMb").number()?.filter(|&mib| mib != 0.0) {
        package.problem.run.limits.memory = package.mebibytes("the memory limit", mib)?;
    }
    package.profiles.define_standard("cpp", "cpp", "gnu++23");
    let testlib = folder.ancestors().map(|top| top.join("third_party/testlib")).find(|testlib| testlib.is_dir());
    if let Some(testlib) = testlib {
        package.profiles.include(testlib);
    }

    let (mut stored, mut generated) = (Vec::new(), Vec::new());
    let test = |name: &str, answer: String| Test {
        name: name.to_owned(),
        answer_file: folder.join(answer),
        ..Test::default()
    };
    for file in files::files_in(&folder) {
        let (name, stem) = (files::name_of(&file), files::stem_of(&file));
        let mut program = || program_with_language(package, &file, &metadata.get("codes").get(&name));
        match name.as_str() {
            _ if name.contains(".out") || name.starts_with('.') => {}
            _ if name.contains(".in") || name.starts_with("testcase") => {
                let answer = if name.contains(".in") { name.replacen(".in", ".out", 1) } else { format!("{name}.out") };
                stored.push(Test { input_file: Some(file.clone()), ..test(&stem, answer) });
            }
            // A `singlegen` program takes no seed, and always prints the same input.
            _ if name.starts_with("singlegen") => {
                let recipe = Some(Recipe::Program { program: program().into(), args: Vec::new() });
                generated.push(Test { recipe, ..test(&stem, format!("{name}.out")) });
            }
            _ if name.starts_with("generator") => {
                let generator = Helper { program: program(), args: vec!["{seed}".to_owned()] };
                // A checkout has over 400,000 of these tests, so they share their program and are named cheaply.
                let program = Arc::new(generator.program.clone());
                let seeded = |seed: usize| {
                    let seed = itoa::Buffer::new().format(seed).to_owned();
                    let mut answer_file = PathBuf::with_capacity(file.as_os_str().len() + seed.len() + "-.out".len());
                    let parts = [file.as_os_str(), "-".as_ref(), seed.as_ref(), ".out".as_ref()];
                    answer_file.as_mut_os_string().extend(parts);
                    Test {
                        name: [&stem, "-", &seed].concat(),
                        answer_file,
                        recipe: Some(Recipe::Program { program: program.clone(), args: vec![seed] }),
                        ..Test::default()
                    }
                };
                generated.extend((0..TESTS_PER_GENERATOR).map(seeded));
                package.problem.input.generators.push(generator);
            }
            _ if name.starts_with("correct") || name.starts_with("rejected") => {
                let expected = if name.starts_with("correct") {
                    Expectation::accepted()
                } else {
                    Expectation { permitted: FAILURES.into(), ..Expectation::default() }
                };
                let program = program();
                package.problem.solutions.push(Solution { program, expected });
            }
            "validator.cpp" => package.problem.input.validators.push(Helper::new(Program::file(file))),
            "checker.cpp" => {
                package.problem.output.checker =
                    Some(Referee { trims_whitespace: true, ..Referee::new(Program::file(file), Protocol::Testlib) })
            }
            _ if package.problem.run.profile.language_of(&file).is_some() || unused_files::looks_like_a_test(&file) => {
                let help = "start a solution's name with `correct` or `rejected`, and end a test's with .in";
                package.warn(format!("{name} is not used, since its name does not say what it is"), help);
            }
            _ => {}
        }
    }
    if metadata.get("outputOnly").is("true") {
        let input_file = Some(platform::NULL_DEVICE.into());
        stored.push(Test { input_file, ..test("no-input", "no-input.out".to_owned()) });
    }

    let problem = &mut package.problem;
    stored.sort_by(|a, b| text::test_order(&a.name, &b.name));
    stored.append(&mut generated);
    problem.tests = stored;
    let is_correct = |solution: &&Solution| solution.expected == Expectation::accepted();
    let correct = problem.solutions.iter().filter(is_correct).map(|solution| &solution.program);
    // The reference is the first correct solution, preferring one in a supported language.
    problem.reference = correct.min_by_key(|program| program.packaging.unsupported.is_some()).cloned();
    if metadata.get("isSpecialJudge").is("true") && problem.output.checker.is_none() {
        problem.package.unsupported = Some("a problem with many right outputs and no checker.cpp".to_owned());
    }
    Ok(())
}

/// `tag` is the file's entry under `codes` in `metadata.yaml`, which can select a language version.
fn program_with_language(package: &mut Package<'_>, file: &Path, tag: &Yaml) -> Program {
    let (tag, profiles) = (tag.text().unwrap_or_default(), &mut package.profiles);
    let language = match tag.as_str() {
        "cpp14" | "cpp17" | "cpp20" => Some(profiles.define_standard("cpp", &tag, &tag.replace("cpp", "gnu++"))),
        "c99" => Some(profiles.define_standard("c", &tag, "gnu99")),
        "pypy3" => Some("pypy".to_owned()),
        _ => None,
    };
    Program { language, ..profiles.program(file.to_owned()) }
}
