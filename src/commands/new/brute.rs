//! Writes the start of a brute force, which reads the problem's input.

use std::path::{Path, PathBuf};

use crate::base::{Diagnostic, Result, files};
use crate::commands::cli::Console;
use crate::infer::Boldness;
use crate::inputs::{ReaderLanguage, levels};
use crate::judge::environment::{Environment, Options};
use crate::load::{SideFile, contest};
use crate::model::Program;
use crate::search::formats::{gather_evidence, inferred_inputs};

/// `name` is a solution, which also shows how the input is read, or a problem. Returns the new file, and the solution.
pub fn write(name: &Path, language: &str, console: &Console<'_>) -> Result<(PathBuf, Option<PathBuf>)> {
    let (language, extension) = match language {
        "python" => (ReaderLanguage::Python, "py"),
        "cpp" => (ReaderLanguage::Cpp, "cpp"),
        _ => return Err(Diagnostic::error("a brute force can be written in python or cpp").into()),
    };
    let solution = Some(contest::locate(name)).filter(|file| file.is_file());
    let asked = solution.is_none().then_some(name);
    let environment = Environment::for_submissions(solution.as_slice(), asked, Options::default(), console)?;
    let loader = environment.loader();
    let problem = loader.load(&loader.choose(asked, solution.as_deref())?)?;
    let input = match &problem.input.declared {
        Some(declared) => declared.clone(),
        None => {
            let program = solution.clone().map(Program::file);
            let mut evidence = gather_evidence(&problem, &Vec::from_iter(&program), None, console.diagnostics);
            inferred_inputs(&mut evidence, &[Boldness::Likely], &problem, console.diagnostics)?.remove(0).input
        }
    };
    let file = match &solution {
        Some(file) => SideFile::Brute.beside(file, extension),
        None => files::absolute(if name.is_dir() { name } else { Path::new(".") }).join(format!("brute.{extension}")),
    };
    if file.symlink_metadata().is_ok() {
        let error = Diagnostic::error("nothing was written, because this file would be replaced").in_file(file);
        return Err(error.help("edit it, or move it away").into());
    }
    let sample = input.generate(0, levels::small_scale(0), None)?;
    files::create(&file, input.format.reader(language, &sample).as_bytes())?;
    Ok((file, solution))
}
