//! Adds a test to a problem. It never replaces an existing test.

use std::path::{Path, PathBuf};

use super::{Engine, PreparedProblem, TestData, Worker};
use crate::base::files::{self, IfPresent, PendingWrite};
use crate::base::{Diagnostic, Result, text};
use crate::model::{Group, Problem};

pub struct NewTest<'a> {
    pub name: Name<'a>,
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

#[derive(Clone, Copy)]
pub enum Name<'a> {
    Given(&'a str),
    /// The name is the first of `NAME-1`, `NAME-2` and so on that is free or already holds the same test.
    Numbered(&'a str),
}

impl NewTest<'_> {
    /// Writes the test and returns its files, with the input last. If the same test already has that name, it only
    /// returns the files.
    ///
    /// Nothing can be added to a problem that is in another tool's format, in the cache or has its tests in a zip. The
    /// files then go into a folder inside `beside` that is named after the problem, so that no other problem gets them.
    pub fn save(&self, engine: &Engine<'_>, problem: &Problem, beside: &Path) -> Result<Vec<PathBuf>> {
        let is_read_only = problem.package.is_read_only && !problem.package.takes_new_tests;
        let must_save_elsewhere =
            is_read_only || problem.data.folder.starts_with(engine.cache.root()) || problem.data.folder.is_file();
        let folder = if must_save_elsewhere {
            beside.join(format!("{}-saved", problem.id))
        } else {
            problem.data.folder.clone()
        };
        if is_read_only && files::is_inside(&folder, &problem.folder) {
            let error = Diagnostic::error("no test is saved, because nothing is written into another tool's package")
                .in_file(&problem.folder);
            return Err(error.help("work in a folder outside it, and name it with -p").into());
        } else if must_save_elsewhere {
            let mut help = format!("judge it with -p {}", files::display_path(&folder));
            if !problem.package.is_read_only {
                help += "; `grader init DIR` gives you a copy of a bundled problem to add tests to";
            }
            let note = "this problem's own tests cannot be added to, so the test is saved in a separate folder";
            engine.diagnostics.push(Diagnostic::note(note).help(help));
        }
        let _only_writer = files::lock_folder(&folder, &engine.cancel)?;
        let prefix = match problem.data.new_test_prefix.as_str() {
            prefix if matches!(self.name, Name::Given(name) if text::fold(name).starts_with(&text::fold(prefix))) => "",
            prefix => prefix,
        };
        let uses_ans_extension =
            !must_save_elsewhere && problem.tests.iter().any(|test| files::extension_of(&test.answer_file) == "ans");
        // Names are folded, so that those which differ only in details such as letter case count as the same.
        let stems = files::children(&folder).into_iter().map(|path| files::stem_of(&path));
        let taken_names: Vec<String> =
            stems.chain(problem.tests.iter().map(|test| test.name.clone())).map(|name| text::fold(&name)).collect();
        let mut number = 0;
        loop {
            number += 1;
            let name = match self.name {
                Name::Given(name) => format!("{prefix}{name}"),
                Name::Numbered(base) => format!("{prefix}{base}-{number}"),
            };
            let [input, answer] = ["in", if uses_ans_extension { "ans" } else { "out" }]
                .map(|extension| folder.join(format!("{name}.{extension}")));
            // The answer is written first, because an input without one would get the reference's.
            let contents: Vec<(PathBuf, &[u8])> =
                self.answer.map(|text| (answer, text)).into_iter().chain([(input, self.input)]).collect();
            if !taken_names.contains(&text::fold(&name)) {
                let pending =
                    contents.iter().map(|(file, text)| PendingWrite::new(file, *text)).collect::<Result<Vec<_>>>()?;
                pending.into_iter().try_for_each(|write| write.commit(IfPresent::Fail).map(drop))?;
            }
            // True if the files were just written, or if the name was taken by an identical test.
            let is_saved = contents.iter().all(|(file, text)| std::fs::read(file).is_ok_and(|saved| saved == *text));
            if is_saved {
                return Ok(contents.into_iter().map(|(file, _)| file).collect());
            } else if let Name::Given(name) = self.name {
                let error = Diagnostic::error(format!("there is already a test `{name}`"));
                return Err(error.in_file(folder).help("choose another --name").into());
            }
        }
    }
}

/// Names a new test so that it counts for points. The name matches a pattern of the first group whose own constraints
/// the input obeys. Failing that, it matches one of the last group that the input suits, since groups usually get
/// harder, unless a group selects the test by its constraints anyway.
pub fn name_of_audit_test(prepared: &PreparedProblem, worker: &mut Worker<'_>, input: &[u8]) -> Result<String> {
    const NAME: &str = "audit";
    let (groups, input) = (&prepared.problem.groups, TestData::of_bytes(input)?);
    let mut suitable: Vec<&Group> = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        suitable.extend(prepared.suits_group(worker, index, &input)?.then_some(group));
    }
    let name_matching = |pattern: &String| {
        let name = format!("{}{NAME}", pattern.strip_suffix('*')?);
        let matches = text::glob(pattern).is_ok_and(|glob| glob.is_match(format!("{name}-1")));
        (matches && !name.contains('*') && !text::is_sample(&name)).then_some(name)
    };
    let is_selected = suitable.iter().any(|group| group.selects_by_constraints);
    // A group with constraints of its own is meant for just such inputs, whereas one without may be meant for any.
    let constrained = suitable.iter().filter(|group| group.input.is_some() || group.validator.is_some());
    let hardest_first = suitable.iter().rev().filter(|_| !is_selected);
    let name = constrained.chain(hardest_first).flat_map(|group| &group.patterns).find_map(name_matching);
    if name.is_none() && !is_selected && !groups.is_empty() {
        let warning = Diagnostic::warning("some new tests are in no group, so they do not affect the score")
            .in_file(&prepared.problem.source);
        worker.engine.diagnostics.push(warning.help(format!("add \"{NAME}-*\" to the `tests` of a group")));
    }
    Ok(name.unwrap_or_else(|| NAME.to_owned()))
}
