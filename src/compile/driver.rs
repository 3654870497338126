//! Joins a submission to the problem's driver. The submission stays the main file, so that messages name its lines.

use std::path::{Path, PathBuf};

use super::access::FileAccess;
use super::build::Builder;
use super::failure::{BuildFailureKind, NotBuilt};
use super::imports::AbsolutePaths;
use super::source_finder::SourceFinder;
use super::sources::{SourceFile, Sources, java_source, main_class_of};
use crate::base::{Diagnostic, Result, files, text};
use crate::model::{Driver, Language, Profile};
use crate::source::{Source, Start};

const PYTHON_START: &str = "grader_start.py";

/// A driver with the files that it imports, by their paths from its folder.
pub struct DriverFiles {
    /// The driver comes first.
    pub files: Vec<SourceFile>,
    /// The file under whose name it imports or includes the submission, if it does.
    pub submission: Option<PathBuf>,
}

pub fn driver_files(driver: &Driver, language: &Language, profile: &Profile) -> Result<DriverFiles> {
    SourceFinder { language, additions: &profile.additions, access: FileAccess::Any }.driver_files(driver)
}

impl SourceFinder<'_> {
    fn driver_files(self, driver: &Driver) -> Result<DriverFiles> {
        let (folder, extension) = (files::parent(&driver.file), files::extension_of(&driver.file));
        // A file of such a name beside the driver is the reference, which no submission may get.
        let stand_ins: Vec<PathBuf> =
            driver.names_of_submission.iter().map(|name| folder.join(format!("{name}.{extension}"))).collect();
        let mut found = vec![(driver.file.clone(), self.read(&driver.file)?)];
        let mut additions = self.additions.clone();
        additions.generated_files = stand_ins.iter().map(|path| (path.clone(), String::new())).collect();
        let finder = SourceFinder { additions: &additions, access: FileAccess::Any, ..self };
        finder.add_imports(&mut found, AbsolutePaths::Skipped)?;
        let is_imported = |path: &&PathBuf| found[1..].iter().any(|(file, _)| file == *path);
        let submission = stand_ins.iter().find(is_imported).map(|path| files::name_of(path).into());
        let mut own = Vec::new();
        for (path, bytes) in found.into_iter().filter(|(path, _)| *path == driver.file || !stand_ins.contains(path)) {
            let outside = || Diagnostic::error("a driver's files must be in its own folder").in_file(&path);
            own.push((path.strip_prefix(folder).map_err(|_| outside())?.to_owned(), bytes));
        }
        if submission.is_none() && self.language.syntax_of(&driver.file).start == Start::TopLevel {
            let names = text::list(driver.names_of_submission[..2].iter().map(|name| format!("`{name}`")));
            let error = Diagnostic::error("this driver does not import the submission").in_file(&driver.file);
            return Err(error
                .help(format!("its module has these names: {names}; write `from solution import ...`"))
                .into());
        }
        Ok(DriverFiles { files: own, submission })
    }

    /// Returns the sources as they are if the problem has no driver for their language.
    pub(super) fn with_driver(self, sources: &Sources) -> Result<Sources> {
        let (language, mut sources) = (self.language, sources.clone());
        let Some(driver) = self.additions.driver_for(language) else { return Ok(sources) };
        let DriverFiles { files: mut added, submission } = self.driver_files(driver)?;
        let syntax = language.syntax_of(&driver.file);
        let driver_source = Source::new(&added[0].1, syntax);
        let (main, text) = &mut sources.files[0];
        *text = Source::new(text, syntax).as_functions_for(&driver_source);
        if language.java_classes {
            // A file without a public class may have any name.
            let [own, of_driver] = [&java_source(text), &driver_source].map(|it| it.java_classes().file_stem);
            main.set_file_name(format!("{}.java", if own == of_driver { "Submission" } else { &own }));
            added[0].0 = format!("{of_driver}.java").into();
        } else if let Some(name) = submission.as_ref().filter(|_| language.c_headers) {
            main.set_file_name(name);
        } else if files::extension_of(&driver.file) == "kt" {
            added[0].0 = "Main.kt".into();
        }
        let main = main.clone();
        added.iter_mut().for_each(|(path, _)| *path = files::parent(&main).join(&*path));
        let driver_path = added[0].0.clone();
        if language.c_headers {
            sources.others.extend(submission.is_none().then_some(main));
            sources.entry = Some(driver_path);
        } else if let Some(module) = submission {
            let start = include_str!("start_driver.py")
                .replace("{module}", &files::stem_of(&module))
                .replace("{submission}", &files::name_of(&main))
                .replace("{driver}", &files::name_of(&driver_path));
            sources.entry = Some(main.with_file_name(PYTHON_START));
            added.push((main.with_file_name(PYTHON_START), start.into_bytes()));
            sources.others.extend([main, driver_path]);
        } else {
            let of_kotlin = || driver_source.package().map_or("MainKt".to_owned(), |name| format!("{name}.MainKt"));
            sources.main_class =
                Some(main_class_of(&added[0], language)).filter(|it| !it.is_empty()).unwrap_or_else(of_kotlin);
            sources.others.push(driver_path);
        }
        // The problem's headers replace the student's copies of them.
        let own_others = sources.files.split_off(1);
        sources.files.extend(own_others.into_iter().filter(|(path, _)| added.iter().all(|(other, _)| other != path)));
        sources.files.extend(added);
        Ok(sources)
    }
}

impl Builder<'_> {
    /// Fails if a driver would not compile with any submission, as far as that can be told without one.
    pub(super) fn check_driver(&mut self, finder: SourceFinder<'_>) -> Result<()> {
        let language = finder.language;
        let Some(driver) = finder.additions.driver_for(language) else { return Ok(()) };
        let DriverFiles { files, submission } = finder.driver_files(driver)?;
        let needs_the_submission = if language.c_headers { submission.is_some() } else { language.compiles_together };
        let fault = Diagnostic::error("this driver does not compile").in_file(&driver.file);
        if needs_the_submission {
            let has_errors =
                !language.c_headers && Source::new(&files[0].1, language.syntax_of(Path::new(""))).has_errors();
            return if has_errors { Err(fault.help("it has a syntax error").into()) } else { Ok(()) };
        }
        match self.build_sources(&finder.with_driver(&Sources::of_text("", language))?, "") {
            Err(NotBuilt::Refused(failure)) if failure.kind == BuildFailureKind::InSource => {
                let message = text::escape_lines(&failure.output);
                Err(fault.help(message.lines().take(10).collect::<Vec<_>>().join("\n")).into())
            }
            Err(NotBuilt::Error(error)) => Err(error),
            _ => Ok(()),
        }
    }
}
