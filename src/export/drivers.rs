//! Writes a problem's drivers into a package's `include` folder, whose files a judge adds to each submission.

use super::sources::Sources;
use super::{Export, Judge, Package, cannot_express};
use crate::base::{Result, files};
use crate::compile::{self, DriverFiles};
use crate::model::{Driver, Language};
use crate::source::Source;

pub fn add(export: &Export<'_>, package: &mut Package) -> Result<()> {
    let (problem, profile) = (export.problem, &export.problem.run.profile);
    for driver in &profile.additions.drivers {
        let Some(language) = profile.language_of(&driver.file) else { continue };
        let DriverFiles { mut files, submission } = compile::driver_files(driver, language, profile)?;
        let refuse = |what: &str, help: &str| Err(cannot_express(problem, what, help));
        let stem = || Source::new(&files[0].1, language.syntax_of(&driver.file)).java_classes().file_stem;
        // A judge starts from the file that is called `main`.
        let (folder, name) = match &*files::extension_of(&driver.file) {
            _ if export.request.judge == Judge::Domjudge => {
                return refuse("a driver for DOMjudge, which ignores `include`", "export it for Kattis");
            }
            _ if language.c_headers && submission.is_some() => {
                return refuse("a driver that includes the submission", "declare the function in the driver instead");
            }
            "java" if stem() != "Main" => return refuse("a driver whose class is not `Main`", "rename the class"),
            "c" => ("c", "main.c"),
            "java" => ("java", "Main.java"),
            "kt" => ("kotlin", "Main.kt"),
            _ if language.c_headers => ("cpp", "main.cpp"),
            _ => ("python3", if export.is_legacy() { "main.py" } else { "__main__.py" }),
        };
        files[0].0 = name.into();
        for (path, bytes) in files {
            package.add(format!("include/{folder}/{}", files::with_slashes(path.to_string_lossy().into())), bytes);
        }
    }
    if !profile.additions.drivers.is_empty() {
        export.warn(
            "a judge adds the driver to a submission as that is, so a `main` of its own may fail there",
            "tell contestants what to name their file and functions, and to leave out `main`",
        );
    }
    Ok(())
}

/// Gives a solution the name and the text with which a judge can join it to the driver.
pub fn fit(export: &Export<'_>, driver: &Driver, language: &Language, sources: &mut Sources) -> Result<()> {
    let DriverFiles { files, submission } = compile::driver_files(driver, language, &export.problem.run.profile)?;
    let read = |bytes: &[u8]| Source::new(bytes, language.syntax_of(&driver.file));
    sources.files[0].1 = read(&sources.files[0].1).as_functions_for(&read(&files[0].1));
    let class = language.java_classes.then(|| read(&sources.files[0].1).java_classes().file_stem);
    let stem = submission.map(|file| files::stem_of(&file)).or(class.filter(|name| name != "Main"));
    sources.rename_main(&format!("{}.{}", stem.as_deref().unwrap_or("solution"), files::extension_of(&driver.file)));
    Ok(())
}
