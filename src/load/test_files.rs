//! Finds the tests in a folder or a zip, by pairing the files that `test_names.rs` calls inputs and answers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::ignored::Ignored;
use super::loader::Loader;
use super::test_names::{self, FileKind, TestFileName};
use super::{archive, unused_files, walk};
use crate::base::files::{self, Hash};
use crate::base::{Diagnostic, Diagnostics, Result, text};
use crate::model::{Problem, Test};

#[derive(Default)]
pub struct FoundTests {
    pub tests: Vec<Test>,
    /// By test name.
    pub answers_without_input: BTreeMap<String, PathBuf>,
    /// The extension that a missing answer file would have here, `out` or `ans`.
    pub answer_extension: &'static str,
    /// The files and dead links that seem meant as tests, and make none. They are named relative to the folder.
    pub unused: Vec<String>,
    /// Notes about ignored files, which are reported only if these tests end up being used.
    diagnostics: Vec<Diagnostic>,
}

/// The files that share one test name, ignoring letter case.
#[derive(Default)]
struct FilesOfTest {
    inputs: Vec<(TestFileName, PathBuf)>,
    answers: Vec<(TestFileName, PathBuf)>,
}

impl FoundTests {
    /// Adds these tests, which were found in the problem's folder of tests, and notes the files there that make none.
    pub fn add_to(mut self, problem: &mut Problem, diagnostics: &Diagnostics) {
        diagnostics.extend(self.diagnostics);
        let is_scratch = |test: &Test| test.name == test_names::UNNUMBERED && !test.answer_file.exists();
        if self.tests.len() > 1 && problem.lacks_a_reference() {
            self.tests.retain(|test| !is_scratch(test));
        }
        problem.tests.append(&mut self.tests);
        if self.unused.is_empty() && self.answers_without_input.is_empty() {
            return;
        }
        let folder = &problem.data.folder;
        // `regen` wrote such an answer for a generated test that has since been removed.
        let locked = problem.data.lock.iter().filter(|(_, entry)| entry.written || entry.reference.is_none());
        let left_over = locked.filter_map(|(name, _)| self.answers_without_input.remove(name));
        let left_over = text::list(left_over.map(|file| files::name_of(&file)).collect::<Vec<_>>());
        if !left_over.is_empty() {
            let warning = Diagnostic::warning(format!("no input goes with {left_over}")).in_file(folder);
            diagnostics.push(warning.help("add the input under the same name, or delete the answer"));
        }
        self.answers_without_input.remove(test_names::UNNUMBERED);
        let name_of = |file: PathBuf| match file.starts_with(folder) {
            true => walk::relative_name(&file, folder),
            false => files::name_of(&file),
        };
        let answers: Vec<String> = self.answers_without_input.into_values().map(name_of).collect();
        if !problem.source.is_file() {
            unused_files::keep_the_likeliest(&mut self.unused);
        }
        let remedy = "name each input like 1.in and its answer like 1.out, unpack archives, and mend dead links";
        let errors = [
            unused_files::error(problem, folder, "no input goes with these answers", &answers, "add the inputs"),
            unused_files::error(problem, folder, "these look like tests, and cannot be judged", &self.unused, remedy),
        ];
        // A folder in which someone writes programs is full of their notes, inputs and outputs.
        let is_a_source = |file: &PathBuf| problem.run.profile.language_of(file).is_some();
        let is_a_workbench =
            !super::other_tests::is_named_for_tests(folder) && files::files_in(folder).iter().any(is_a_source);
        match is_a_workbench {
            true => diagnostics.extend(errors.into_iter().flatten().map(Diagnostic::into_warning)),
            false => problem.data.unused.extend(errors.into_iter().flatten()),
        }
    }
}

/// `place` is a folder or a zip. A folder is searched `depth` levels down, and its zips too if `depth` is over 1.
pub fn find(loader: &Loader<'_>, place: &Path, depth: usize, ignored: &Ignored) -> Result<FoundTests> {
    if place.is_file() {
        return find_in_archive(loader, place, ignored);
    }
    let listing = place.exists().then(|| walk::files_under(place, depth, ignored, loader.diagnostics));
    let walk::Listing { files: paths, dead_links } = listing.transpose()?.unwrap_or_default();
    let (zips, paths): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| depth > 1 && files::extension_of(path) == "zip");
    let mut found = pair_up(place, &paths)?;
    found.unused.extend(dead_links.iter().map(|link| walk::relative_name(link, place)));
    for zip in &zips {
        // A zip beside a folder of the same name is skipped, since that folder is presumably its unpacked copy.
        if !zip.with_extension("").is_dir() {
            let prefix = walk::relative_name(&zip.with_extension(""), place);
            let packed = find_in_archive(loader, zip, ignored)?;
            let prefixed = |name: &str| format!("{prefix}/{name}");
            found.tests.extend(packed.tests.into_iter().map(|test| Test { name: prefixed(&test.name), ..test }));
            for (name, file) in packed.answers_without_input {
                found.answers_without_input.insert(prefixed(&name), file);
            }
            found.unused.extend(packed.unused);
            found.diagnostics.extend(packed.diagnostics);
        }
    }
    Ok(found)
}

fn find_in_archive(loader: &Loader<'_>, zip: &Path, ignored: &Ignored) -> Result<FoundTests> {
    let folder = archive::unpack(loader.cache, zip)?;
    let mut found = pair_up(&folder, &walk::files_under(&folder, usize::MAX, ignored, loader.diagnostics)?.files)?;
    for test in &mut found.tests {
        test.archive = Some(zip.to_owned());
    }
    for diagnostic in &mut found.diagnostics {
        diagnostic.file = Some(zip.to_owned());
    }
    Ok(found)
}

fn pair_up(folder: &Path, paths: &[PathBuf]) -> Result<FoundTests> {
    let with_extension = |extension: &str| {
        paths.iter().any(|path| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)))
    };
    let answer_extension = if with_extension("ans") && !with_extension("out") { "ans" } else { "out" };
    let mut pairs = BTreeMap::<String, FilesOfTest>::new();
    let (mut unused, mut ignored_outputs) = (Vec::new(), Vec::new());
    for path in paths.iter().filter(|path| !belongs_to_a_build(path)) {
        if let Some(parsed) = test_names::parse(&walk::relative_name(path, folder), answer_extension) {
            let pair = pairs.entry(text::fold(&parsed.test)).or_default();
            let list = if parsed.kind == FileKind::Input { &mut pair.inputs } else { &mut pair.answers };
            // The list nearly always has one file, and there may be 100,000 tests, so spare capacity would add up.
            list.reserve_exact(1);
            list.push((parsed, path.clone()));
        } else {
            unused.push(path.clone());
        }
    }
    let mut found = FoundTests { tests: Vec::with_capacity(pairs.len()), answer_extension, ..FoundTests::default() };
    for mut pair in pairs.into_values() {
        let is_numbered = |path: &Path| {
            files::name_of(path).bytes().all(|byte| byte.is_ascii_digit()) && !files::starts_like_a_program(path)
        };
        let has_marked_input = pair.inputs.iter().any(|(parsed, _)| !parsed.is_unmarked);
        // A file that nothing marks as an input counts as one only if the test has no marked input, and the file has an
        // answer or a number for a name.
        let is_not_an_input = |(parsed, path): &mut (TestFileName, PathBuf)| {
            parsed.is_unmarked && (has_marked_input || (pair.answers.is_empty() && !is_numbered(path)))
        };
        unused.extend(pair.inputs.extract_if(.., is_not_an_input).map(|(_, path)| path));
        let has_several_inputs = pair.inputs.len() > 1;
        for (parsed, input) in &pair.inputs {
            // Where two tests differ only in letter case, each takes the answer that is spelled like it.
            let is_of_this_test =
                |(other, _): &&(TestFileName, PathBuf)| !has_several_inputs || other.test == parsed.test;
            if let Some((_, duplicate)) = pair.inputs.iter().filter(is_of_this_test).find(|(_, other)| other != input) {
                return Err(ambiguous("inputs", &parsed.test, input, duplicate).into());
            }
            let mut answers: Vec<&PathBuf> =
                pair.answers.iter().filter(is_of_this_test).map(|(_, answer)| answer).collect();
            let may_be_an_output =
                |file: &PathBuf| test_names::may_be_an_actual_output(&walk::relative_name(file, folder));
            // Given both `1.ans` and `1.out`, the first is the answer, and the second may be what a solution printed.
            if answers.len() > 1 && !answers.iter().all(|file| may_be_an_output(file)) {
                let outputs: Vec<&PathBuf> = answers.extract_if(.., |file| may_be_an_output(file)).collect();
                let differs = |file: &&PathBuf| Hash::of_file(file).ok() != Hash::of_file(answers[0]).ok();
                let differing = outputs.into_iter().filter(differs);
                ignored_outputs.extend(differing.map(|file| walk::relative_name(file, folder)));
            }
            if let [first, others @ ..] = answers.as_slice()
                && let Some(other) = others.iter().find(|other| Hash::of_file(other).ok() != Hash::of_file(first).ok())
            {
                return Err(ambiguous("different answers", &parsed.test, first, other).into());
            }
            let answer_file =
                answers.first().map_or_else(|| folder.join(&parsed.answer_path), |&answer| answer.clone());
            // In `./a.out < a.in`, the input makes no test.
            if belongs_to_a_build(&answer_file) {
                continue;
            }
            let name = parsed.test.clone();
            debug!("{} is the test {name}, by its name; its answer is {}", input.display(), answer_file.display());
            found.tests.push(Test { name, input_file: Some(input.clone()), answer_file, ..Test::default() });
        }
        if pair.inputs.is_empty() {
            found.answers_without_input.extend(pair.answers.into_iter().map(|(parsed, path)| (parsed.test, path)));
        }
    }
    pair_loosely(folder, &mut unused, &mut found);
    let suspects = unused.iter().filter(|file| unused_files::looks_like_a_test(file));
    found.unused = suspects.map(|file| walk::relative_name(file, folder)).collect();
    if !ignored_outputs.is_empty() {
        let message = format!(
            "these files look like a solution's output, so their tests are judged by the answer beside them: {}",
            text::list(ignored_outputs)
        );
        found.diagnostics.push(Diagnostic::note(message).in_file(folder));
    }
    Ok(found)
}

/// Makes tests of the leftover files that come in clear pairs, such as `2.i` and `2.o`, or `1.dat` and `1.ans`.
fn pair_loosely(folder: &Path, unused: &mut Vec<PathBuf>, found: &mut FoundTests) {
    let (mut inputs, mut answers) = (BTreeMap::<String, Vec<PathBuf>>::new(), BTreeMap::<String, Vec<PathBuf>>::new());
    for (name, file) in &found.answers_without_input {
        answers.insert(name.clone(), vec![file.clone()]);
    }
    for file in unused.iter().filter(|file| unused_files::may_be_test_data(file)) {
        if let Some((kind, name)) = test_names::parse_loosely(&walk::relative_name(file, folder)) {
            let by_name = if kind == FileKind::Input { &mut inputs } else { &mut answers };
            by_name.entry(name).or_default().push(file.clone());
        }
    }
    let mut paired = BTreeSet::new();
    let taken: BTreeSet<String> = found.tests.iter().filter(|_| !inputs.is_empty()).map(|it| it.name.clone()).collect();
    for (name, inputs) in inputs.into_iter().filter(|(name, _)| !taken.contains(name)) {
        if let ([input], Some([answer])) = (&inputs[..], answers.get(&name).map(Vec::as_slice)) {
            found.answers_without_input.remove(&name);
            paired.extend([input.clone(), answer.clone()]);
            let (input_file, answer_file) = (Some(input.clone()), answer.clone());
            found.tests.push(Test { name, input_file, answer_file, ..Test::default() });
        }
    }
    unused.retain(|file| !paired.contains(file));
}

fn ambiguous(what: &str, test: &str, first: &Path, second: &Path) -> Diagnostic {
    Diagnostic::error(format!("the test `{test}` has two {what}: this file and {}", files::display_path(second)))
        .in_file(first)
        .help("rename or delete one of them")
}

/// Returns whether the file belongs to a build tool or a compiler, although it is named like an input or an answer.
fn belongs_to_a_build(path: &Path) -> bool {
    let templates = ["MANIFEST.in", "Makefile.in", "requirements.in", "config.h.in"];
    templates.iter().any(|name| path.ends_with(name)) || (path.ends_with("a.out") && files::starts_like_a_program(path))
}
