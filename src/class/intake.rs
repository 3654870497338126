//! Reads an assignment's downloads, and adds their work to what has been kept of earlier ones.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::assignment::{Assignment, Download};
use super::attempts::Delivery;
use super::directory::Directory;
use super::download::DownloadReader;
use super::identity::Identities;
use super::kept::{self, Kept, ProgramFiles, TableAge};
use super::student::Sender;
use super::upgrade::OldFolder;
use crate::base::{Diagnostic, Result, files, text};
use crate::model::Problem;

pub struct Intake {
    /// The downloads that are still there.
    pub deliveries: Vec<Delivery>,
    pub kept: Kept,
    pub identities: Identities,
    /// The downloads from which `--only` has kept some work out.
    pub narrowed: Vec<Download>,
}

impl Intake {
    /// `given` is the part of the assignment that is from this run's command line. Nothing is written.
    pub fn of(
        assignment: &Assignment,
        given: &Assignment,
        mut kept: Kept,
        old: &OldFolder,
        reader: &DownloadReader<'_>,
    ) -> Result<Self> {
        let is_listed = |path: &Path| assignment.downloads.iter().any(|download| download.path == path);
        kept.attempts.retain(|attempt| attempt.download.as_deref().is_none_or(is_listed));
        kept.slots.retain(|(path, _)| is_listed(path));
        let given_as =
            |download: &Download| given.downloads.iter().find(|it| files::is_same_place(&it.path, &download.path));
        kept.reused.retain(|path| !given.downloads.iter().any(|download| files::is_same_place(&download.path, path)));
        let mut present: Vec<(Download, Delivery)> = Vec::new();
        for download in &assignment.downloads {
            let as_given = given_as(download);
            let only = as_given.filter(|_| download.only.is_empty()).unwrap_or(download).only.clone();
            let delivery = read(download, as_given.is_some(), &kept, reader)?;
            present.extend(delivery.map(|delivery| (Download { only, ..download.clone() }, delivery)));
        }
        let take_in = |kept: &mut Kept, delivery: &Delivery, is_wanted: &dyn Fn(&Sender) -> bool| {
            kept.take_in(delivery, is_wanted);
            old.put_after(delivery, kept, reader.problems);
        };
        let mut whole = kept.clone();
        present.iter().for_each(|(_, delivery)| take_in(&mut whole, delivery, &|_| true));
        check_names(given, &whole, reader)?;
        let identities = Identities::of(&whole.attempts, assignment, reader.roster)?;
        let mut narrowed = Vec::new();
        if present.iter().all(|(download, _)| download.only.is_empty()) {
            kept = whole;
        } else {
            for (download, delivery) in &present {
                let chosen = chosen_senders(download, given_as(download).map(|_| delivery), &identities)?;
                take_in(&mut kept, delivery, &|sender| download.only.is_empty() || chosen.contains(sender));
                if !download.only.is_empty() && kept.changed_senders(delivery).next().is_some() {
                    narrowed.push(download.clone());
                }
            }
        }
        let arrival = kept.next_arrival() - 1;
        kept.roster = TableAge::of(assignment.roster.as_deref(), kept.roster, arrival);
        kept.overrides = TableAge::of(assignment.overrides.as_deref(), kept.overrides, arrival);
        let counted: HashSet<&Sender> = identities.students.iter().flat_map(|student| &student.senders).collect();
        for (download, _) in &present {
            let own = kept.attempts.iter().filter(|it| it.download.as_ref() == Some(&download.path) && it.work.is_ok());
            let gone = own.filter(|it| !it.is_in_download && counted.contains(&it.sender));
            let names: BTreeSet<&String> = gone.map(|attempt| &attempt.sender.name).collect();
            if !names.is_empty() {
                let message = format!("work that is no longer here still counts, from its copy: {}", text::list(names));
                let note = Diagnostic::note(message).in_file(&download.path);
                reader.diagnostics.push(note.help("to drop a name from the class, pass --leave-out NAME"));
            }
        }
        Ok(Self { deliveries: present.into_iter().map(|(_, delivery)| delivery).collect(), kept, identities, narrowed })
    }

    /// Copies the programs that the output folder does not have yet.
    pub fn keep_programs(&self, problems: &[&Problem], out: &Path) -> Result<()> {
        let mut seen = HashSet::new();
        for (attempt, program, handed_in) in self.deliveries.iter().flat_map(Delivery::programs) {
            if seen.insert(program.content)
                && !kept::is_kept(program.content, out)
                && let Some(problem) = problems.iter().find(|problem| problem.id == attempt.problem)
            {
                ProgramFiles::of(&handed_in.program, problem)?.keep_in(out)?;
            }
        }
        Ok(())
    }
}

/// Returns `None` for a download that is gone or may now be another assignment's, and whose work has been kept.
fn read(download: &Download, is_given: bool, kept: &Kept, reader: &DownloadReader<'_>) -> Result<Option<Delivery>> {
    let path = &download.path;
    let is_there = path.exists();
    let go_on_without = |fact: &str, help: &str| {
        let note = Diagnostic::note(format!("{fact}, and the work that it had still counts, from its copy"));
        reader.diagnostics.push(note.in_file(path).help(help));
        Ok(None)
    };
    let take_it = "if it has newer work for this assignment, give it again";
    if kept.reused.contains(path) {
        return go_on_without("this download has since been given for another assignment", take_it);
    }
    let sent = if is_there { reader.read(path)? } else { Vec::new() };
    if !sent.is_empty() {
        let delivery = Delivery::new(path, sent, reader.problems);
        return match !is_given && kept.is_all_new(&delivery) {
            true => go_on_without("this download has been replaced, so it is not read", take_it),
            false => Ok(Some(delivery)),
        };
    } else if !is_given && kept.slots.iter().any(|(known, _)| known == path) {
        return go_on_without("this download is gone", "to drop that work, give its path to --forget");
    }
    let error = match is_there {
        true => Diagnostic::error("no students were found here").help(
            "give a folder that holds a folder or a zip for each student, or the files that a course site exports",
        ),
        false => {
            Diagnostic::error("there is no such folder or zip").help("give the one that holds everyone's submissions")
        }
    };
    Err(error.in_file(path).into())
}

/// A mistyped name must not be stored as if it had taken effect.
fn check_names(given: &Assignment, kept: &Kept, reader: &DownloadReader<'_>) -> Result<()> {
    let senders = || kept.attempts.iter().map(|attempt| &attempt.sender);
    let is_listed = |name: &str| reader.roster.is_some_and(|roster| roster.has_name_or_id(name));
    let renamed = given.rename.iter().map(|renaming| ("--rename", &renaming.0.from));
    let left_out = given.leave_out.iter().map(|name| ("--leave-out", &name.0)).filter(|(_, name)| !is_listed(name));
    if let Some((flag, name)) = renamed.chain(left_out).find(|(_, name)| !senders().any(|it| it.is_called(name))) {
        let error = Diagnostic::error(format!("{flag}: nothing has been handed in under the name `{name}`"));
        let closest = text::closest(name, senders().map(|sender| &*sender.name));
        return Err(error
            .help(closest.map_or("give a name as the grades have it".to_owned(), |it| format!("did you mean `{it}`?")))
            .into());
    }
    Ok(())
}

/// Returns the senders of the students whom `--only` names. Each must have files in the `delivery`, if that is given.
fn chosen_senders<'a>(
    download: &Download,
    delivery: Option<&Delivery>,
    identities: &'a Identities,
) -> Result<HashSet<&'a Sender>> {
    let directory = Directory::of(&identities.students);
    let mut chosen = HashSet::new();
    for wanted in &download.only {
        let refuse = |fault: String| Diagnostic::error(format!("--only: {fault}")).in_file(&download.path);
        for student in directory.find(&wanted.0).map_err(refuse)?.into_iter().map(|at| &identities.students[at]) {
            if delivery.is_some_and(|it| !it.sent.iter().any(|sent| student.senders.contains(&sent.sender))) {
                return Err(refuse(format!("{} has no files in this download", student.name)).into());
            }
            chosen.extend(&student.senders);
        }
    }
    Ok(chosen)
}
