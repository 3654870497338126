//! Looks in a failed program's source for the cause. Each hint needs evidence in both the source and the run, because
//! templates are full of code that is never reached.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::exception::Exception;
use super::hints::{Hint, MissingResource};
use super::judgement::Judgement;
use super::{Case, Worker};
use crate::base::{files, platform};
use crate::compile::Runnable;
use crate::exec::{Exit, Outcome};
use crate::model::{FileIo, Verdict};

const FILE_OPENERS: [&str; 6] = ["open(", "fstream", "File(", "FileReader", "FileWriter", "Stream(\""];
const BUFFERED_WRITERS: [&str; 7] = [
    "BufferedWriter",
    "PrintWriter",
    "BufferedOutputStream",
    "bufferedWriter(",
    "bufio.NewWriter",
    "StreamWriter",
    "PrintStream(",
];
const FLUSHES: [&str; 7] = ["flush(", "Flush(", "close(", ".use", "try (", "try(", "using ("];

/// A string that is a file's name, or only its extension.
static FILE_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["']([\w-]*\.[A-Za-z]{1,4})["']"#).expect("the pattern is valid"));

impl Case<'_> {
    pub(super) fn hint_from_source(
        self,
        worker: &Worker<'_>,
        program: &Runnable,
        judgement: &Judgement,
        outcome: &Outcome,
    ) -> Option<Hint> {
        let (problem, verdict) = (&self.prepared.problem, judgement.verdict);
        if !matches!(verdict, Verdict::Wa | Verdict::Pe | Verdict::Re) || problem.output.interactor.is_some() {
            return None;
        }
        let lines = program.unconditional_lines();
        let has = |words: &[&str]| lines.iter().any(|line| words.iter().any(|word| line.contains(word)));
        let printed_nothing = outcome.output_size.0 == 0;
        let ended_well = verdict != Verdict::Re && Exception::of_dead_thread(outcome).is_none();
        let missed_a_file = MissingResource::reported_in(&outcome.stderr) == Some(MissingResource::File);
        let written = worker.scratch_folder().filter(|_| problem.output.checker.is_none());
        let written = written.and_then(|folder| Some(files::name_of(files::files_in(&folder).first()?)));
        let uses_streams = problem.run.files.input.is_none() && problem.run.files.output.is_none();
        let redirects_in_main = || {
            let mut of_main = lines.iter().skip_while(|line| !line.contains("main("));
            !has(&["if (fopen", "if(fopen"])
                && of_main.any(|line| line.starts_with("freopen(") && line.contains("stdin"))
        };
        if uses_streams
            && (missed_a_file || (printed_nothing && written.is_some()) || redirects_in_main())
            && let Some(hint) = for_files(&files_opened(lines, written.as_deref()))
        {
            Some(Hint::ForTheUser(hint))
        } else if matches!(outcome.exit, Exit::Signal(_)) && worker.engine.confines_files() && opens_a_users_file(lines)
        {
            MissingResource::Permission.advice().map(Hint::ForTheUser)
        } else if has(&["%I64"]) && !platform::IS_WINDOWS {
            let hint = "%I64d works only on Windows, and means something else here: write %lld, which works on both";
            Some(Hint::ForAnyone(hint.to_owned()))
        } else if printed_nothing && ended_well && has(&BUFFERED_WRITERS) && !has(&FLUSHES) {
            Some(Hint::ForAnyone("the program has a buffered writer, and never flushes it".to_owned()))
        } else {
            None
        }
    }
}

fn lines_that_open_files(lines: &[String]) -> impl Iterator<Item = &String> {
    lines.iter().filter(|line| FILE_OPENERS.iter().any(|opener| line.contains(opener)))
}

/// Finds the names of the files that these lines read and write. `written` is a file that the run left behind, which
/// supplies the start of a name that the source puts together.
fn files_opened(lines: &[String], written: Option<&str>) -> FileIo {
    let mut opened = FileIo::default();
    for statement in lines_that_open_files(lines).flat_map(|line| line.split(';')) {
        let Some(name) = FILE_NAME.captures(statement).map(|found| found[1].to_owned()) else { continue };
        let name = match name.starts_with('.') {
            true => written.map(|written| files::stem_of(written.as_ref()) + &name),
            false => Some(name),
        };
        let writes =
            ["\"w", "'w", "stdout", "ofstream", "Writer", "Output"].iter().any(|word| statement.contains(word));
        let slot = if writes { &mut opened.output } else { &mut opened.input };
        *slot = slot.take().or(name);
    }
    opened
}

/// Whether a line opens, by its full path, a file that the sandbox hides.
fn opens_a_users_file(lines: &[String]) -> bool {
    let mut paths = lines_that_open_files(lines)
        .flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2))
        .map(std::path::Path::new);
    let is_a_device = |path: &std::path::Path| path.starts_with("/dev") || path.starts_with("/proc");
    paths.any(|path| path.is_absolute() && !is_a_device(path) && !platform::is_system_folder(path) && path.is_file())
}

fn for_files(opened: &FileIo) -> Option<String> {
    let named = [("input", &opened.input), ("output", &opened.output)];
    let keys: Vec<String> =
        named.iter().filter_map(|(key, name)| Some(format!("{key} = \"{}\"", name.as_ref()?))).collect();
    (!keys.is_empty()).then(|| {
        format!(
            "the program opens files, but the tests use standard input and output; if the problem asks for files, put \
             `files = {{ {} }}` in problem.toml",
            keys.join(", ")
        )
    })
}

pub fn starts_processes(source_file: &std::path::Path) -> bool {
    let calls = ["fork(", "popen(", "system(", "posix_spawn", "subprocess", "multiprocessing", "ProcessBuilder"];
    crate::compile::start_of_source(source_file)
        .iter()
        .flat_map(|source| source.unconditional_lines())
        .any(|line| calls.iter().any(|call| line.contains(call)))
}
