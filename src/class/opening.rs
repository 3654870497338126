//! Opens an output folder: joins the command line to the assignment that is there, and loads its problems and roster.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ClassRequest;
use super::assignment::{self, Assignment};
use super::attempts::Delivery;
use super::download::DownloadReader;
use super::kept::Kept;
use super::other_assignment::{self, KnownProblem};
use super::roster::Roster;
use super::upgrade::OldFolder;
use crate::base::{Diagnostic, Result, files, text};
use crate::events::Reporter;
use crate::judge::PreparedProblem;
use crate::judge::environment::{Environment, Purpose, folders_of};
use crate::load::Settings;
use crate::model::Problem;

pub struct Opened<'a> {
    pub assignment: Assignment,
    pub environment: Environment<'a>,
    pub problems: Vec<Arc<PreparedProblem>>,
    /// What had been handed in before this run.
    pub kept: Kept,
    /// It is empty unless an earlier release has written the folder.
    pub old: OldFolder,
}

pub fn open<'a>(request: &ClassRequest, reporter: &'a dyn Reporter) -> Result<Opened<'a>> {
    let ClassRequest { given, out, .. } = request;
    let (stored, kept) = (Assignment::read(out)?, Kept::read(out)?);
    let old = if kept.is_some() { OldFolder::default() } else { OldFolder::read(out)? };
    let kept = kept.unwrap_or_else(|| old.kept.clone());
    let assignment = stored.clone().unwrap_or_default().without(&request.forget, out)?.updated_by(given);
    check_paths(&assignment, &kept, stored.is_some(), out)?;
    let environment = Environment::open(&[&assignment.problems[0]], assignment.options(request.jobs), reporter)?;
    let problems = prepare_problems(&environment, &assignment)?;
    let mut opened = Opened { assignment, environment, problems, kept, old };

    let known: Vec<KnownProblem> = opened.problems.iter().map(|it| KnownProblem::of(&it.problem)).collect();
    let earlier = &opened.kept.problems;
    let is_absent = |id: &&String| known.iter().all(|problem| problem.id != **id);
    let absent: Vec<&String> = earlier.iter().map(|problem| &problem.id).filter(is_absent).collect();
    let has_new_paths = stored.as_ref().is_none_or(|stored| stored.problems != opened.assignment.problems);
    let is_reused = opened.assignment.problems.iter().any(|path| opened.kept.reused.contains(path));
    let is_another = other_assignment::are_unrelated(earlier, &known)
        // All the tests may have been replaced where they are, but then the work is still the same.
        && (!absent.is_empty() || has_new_paths || is_reused || opened.has_other_work(given, out)?);
    if is_another {
        if given.problems.is_empty()
            || (given.downloads.is_empty() && other_assignment::folder_with(&known, out).is_none())
        {
            let ids = text::list(earlier.iter().map(|problem| &problem.id));
            let message =
                format!("these are not the problems of the assignment here ({ids}), by their ids or their tests");
            let help = "to start another assignment, give its download and --problems, and an --out of its own";
            return Err(Diagnostic::error(message).in_file(out).help(help).into());
        }
        if other_assignment::folder_with(&known, out).is_none() {
            Roster::of(&mut given.clone(), out)?;
        }
        other_assignment::set_aside(out, earlier, &known, given, reporter.diagnostics())?;
        return open(request, reporter);
    }
    if other_assignment::have_lost_half_their_tests(earlier, &known) && opened.has_a_replaced_download(given, out)? {
        let error =
            Diagnostic::error("both the tests and all the work have changed, so this may be another assignment");
        let help = "if it is, give it an --out of its own; if not, run it once without the download, and then with it";
        return Err(error.in_file(out).help(help).into());
    } else if !absent.is_empty() && has_new_paths {
        let message = format!("the assignment here also has {}, which --problems leaves out", text::list(absent));
        let help = format!(
            "give these problems an --out of their own, or to drop the others from the grades, edit `problems` in {}",
            files::display_path(&out.join(assignment::FILE_NAME))
        );
        return Err(Diagnostic::error(message).in_file(out).help(help).into());
    } else if opened.assignment.any_name && known.len() > 1 {
        let ids = text::list(known.iter().map(|problem| &problem.id));
        let error = Diagnostic::error(format!("--any-name is for one problem, and there are several: {ids}"));
        return Err(error.help("give one problem, or pass --forget any-name").into());
    }
    opened.kept.problems = known;
    Ok(opened)
}

impl Opened<'_> {
    pub fn reader<'r>(
        &'r self,
        problems: &'r [&'r Problem],
        roster: Option<&'r Roster>,
        out: &Path,
    ) -> DownloadReader<'r> {
        let Environment { cache, diagnostics, .. } = &self.environment;
        let mut excluded: Vec<PathBuf> = problems.iter().copied().flat_map(folders_of).collect();
        excluded.extend([out.to_owned(), cache.root().to_owned()]);
        excluded.extend(self.assignment.tables().chain(self.assignment.downloads.iter().map(|it| &it.path)).cloned());
        DownloadReader { cache, diagnostics, problems, takes_any_name: self.assignment.any_name, roster, excluded }
    }

    /// Whether a download is given under an old name, with new work from most of the class.
    fn has_a_replaced_download(&self, given: &Assignment, out: &Path) -> Result<bool> {
        let problems: Vec<&Problem> = self.problems.iter().map(|prepared| &prepared.problem).collect();
        let senders: HashSet<_> = self.kept.attempts.iter().filter(|it| it.work.is_ok()).map(|it| &it.sender).collect();
        for download in &given.downloads {
            let delivery =
                Delivery::new(&download.path, self.reader(&problems, None, out).read(&download.path)?, &problems);
            if self.kept.is_all_new(&delivery) && delivery.sent.len() > 1.max(senders.len() / 2) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether downloads are given, and at most half of their programs have been handed in before.
    fn has_other_work(&self, given: &Assignment, out: &Path) -> Result<bool> {
        let problems: Vec<&Problem> = self.problems.iter().map(|prepared| &prepared.problem).collect();
        let reader = self.reader(&problems, None, out);
        let known: HashSet<_> = self.kept.attempts.iter().filter_map(|it| it.content()).collect();
        let mut are_known = Vec::new();
        for download in &given.downloads {
            let delivery = Delivery::new(&download.path, reader.read(&download.path)?, &problems);
            are_known.extend(delivery.programs().map(|(_, program, _)| known.contains(&program.content)));
        }
        let known_count = are_known.iter().filter(|is_known| **is_known).count();
        Ok(!given.problems.is_empty() && !are_known.is_empty() && known_count * 2 <= are_known.len())
    }
}

fn check_paths(assignment: &Assignment, kept: &Kept, is_stored: bool, out: &Path) -> Result<()> {
    let refuse =
        |path: &Path, message: &str, help: &str| Err(Diagnostic::error(message).in_file(path).help(help).into());
    let has_work = !assignment.downloads.is_empty() || kept.attempts.iter().any(|it| it.download.is_none());
    let help = "give the students' work and the problems, as in: grader class students --problems week3 --out grades";
    if !is_stored && (!has_work || assignment.problems.is_empty()) {
        return refuse(out, "this folder has no assignment.toml yet", help);
    } else if !has_work || assignment.problems.is_empty() {
        return refuse(&out.join(assignment::FILE_NAME), "an assignment needs both `downloads` and `problems`", help);
    }
    for download in assignment.downloads.iter().map(|download| &download.path) {
        if files::is_same_place(download, out) {
            return refuse(
                out,
                "the results cannot go among the students' own files",
                "give --out a folder of its own",
            );
        }
        // Settings can name commands to run, so they must not come from the students' folder.
        let is_in_download = |file: &PathBuf| files::is_same_place(files::parent(file), download);
        if let Some(file) = assignment.problems.iter().filter_map(|path| Settings::file_near(path)).find(is_in_download)
        {
            let help = "move the students into a folder of their own";
            return refuse(&file, "this settings file is in the students' folder, so they are not read", help);
        }
    }
    Ok(())
}

/// If one problem cannot be read, nobody is graded, because grades without it would look complete.
fn prepare_problems(environment: &Environment<'_>, assignment: &Assignment) -> Result<Vec<Arc<PreparedProblem>>> {
    let downloads: Vec<&Path> = assignment.downloads.iter().map(|download| &*download.path).collect();
    let found = environment.loader().load_outside(&assignment.problems, &downloads);
    let problems = environment.prepare(found, Purpose::JudgeSubmissions)?;
    environment.diagnostics.extend(problems.iter().filter_map(|prepared| ungrouped_tests_error(&prepared.problem)));
    if environment.diagnostics.has_errors() || problems.is_empty() {
        return Err(Diagnostic::error("nobody was graded, because the problems could not all be read").into());
    }
    Ok(problems)
}

/// A program that fails only a test outside every group would still get full marks.
fn ungrouped_tests_error(problem: &Problem) -> Option<Diagnostic> {
    let ungrouped = problem.tests.iter().filter(|test| test.groups.is_empty() && !text::is_sample(&test.name));
    let names = text::list(ungrouped.map(|test| &test.name));
    (!names.is_empty() && !problem.groups.is_empty() && !problem.package.is_read_only).then(|| {
        Diagnostic::error(format!("these tests are in no group, so they would not count: {names}"))
            .in_file(&problem.source)
            .help("add them to a group's `tests`; a group may be worth 0 points")
    })
}
