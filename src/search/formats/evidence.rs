//! Reads the files from which an input format is inferred: samples, sources and the statement.

use std::path::{Path, PathBuf};

use crate::base::{Diagnostic, Diagnostics, Result, Size, files, text};
use crate::compile;
use crate::infer::{self, Evidence, Sample, Statement};
use crate::judge::TestData;
use crate::load::{SideFile, SideFiles};
use crate::model::{Problem, Program};
use crate::source::Source;

/// A saved web page with MathJax can be large, but one beyond this is not a statement.
const STATEMENT_LIMIT: Size = Size::mib(2);
const SOURCE_LIMIT: Size = Size::kib(256);
/// The shortest tests are used as samples, up to this many and this size in all.
const MAX_SAMPLES: usize = 100;
const SAMPLES_LIMIT: Size = Size::mib(1);
const STATEMENT_HELP: &str =
    "copy the statement's text from the browser into a file, or save it as HTML, Markdown or LaTeX";

/// Reads the statement that `--statement` names, where `-` is standard input.
pub fn read_statement(path: &Path) -> Result<Statement> {
    Ok(Statement::read(&files::name_of(path), &statement_text(path)?))
}

pub fn statement_text(path: &Path) -> Result<String> {
    let refuse = |message: &str| Diagnostic::error(message).in_file(path).help(STATEMENT_HELP);
    let bytes = match path.is_file() || path != Path::new("-") && (path.is_dir() || !path.exists()) {
        true => files::read_limited(path, STATEMENT_LIMIT, "statement")?,
        false => TestData::given_within(path, STATEMENT_LIMIT, "statement")?.bytes()?,
    };
    if bytes.starts_with(b"%PDF") {
        return Err(refuse("a statement cannot be read from a PDF").into());
    }
    let is_text =
        |text: &String| 100 * text.matches(|c: char| c.is_control() && !c.is_whitespace()).count() <= text.len();
    match text::decode(&bytes).filter(is_text) {
        None => Err(refuse("this statement is not text").into()),
        Some(text) if text.trim().is_empty() => Err(refuse("this statement is empty").into()),
        Some(text) => Ok(text),
    }
}

/// The problem's reference solution is read before the other `programs`. Without a `statement`, one is looked for
/// beside those programs and in the problem's folder.
pub fn gather_evidence(
    problem: &Problem,
    programs: &[&Program],
    statement: Option<&Statement>,
    diagnostics: &Diagnostics,
) -> Evidence {
    // A driver does the reading for every solution.
    let drivers: Vec<Program> = problem.driver_files().map(Program::file).collect();
    let mut sources: Vec<&Program> = match drivers.is_empty() {
        true => problem.reference.iter().chain(programs.iter().copied()).collect(),
        false => drivers.iter().collect(),
    };
    sources.dedup_by_key(|program| program.path());
    let statement = statement.cloned().or_else(|| statement_near(programs, problem, diagnostics));
    Evidence {
        samples: samples(problem, diagnostics),
        programs: sources.into_iter().filter_map(|program| read_program(program, problem, diagnostics)).collect(),
        statement,
        wanted: Vec::new(),
    }
}

/// Returns the statement that lies beside a source or in its problem's folder.
pub fn statement_of(problem: &Problem, program: &Program) -> Option<Statement> {
    statement_near(&[program], problem, &Diagnostics::default())
}

fn folders_of(problem: &Problem) -> impl Iterator<Item = &Path> {
    // A problem that is only a `tests/` folder has its other files beside that folder.
    let is_only_tests = problem.source == problem.data.folder && problem.source != files::working_folder();
    [problem.folder.as_path()].into_iter().chain(is_only_tests.then(|| files::parent(&problem.folder)))
}

pub fn samples(problem: &Problem, diagnostics: &Diagnostics) -> Vec<Sample> {
    // A test that `stress --save` wrote may have come from a wrong guess, which must not confirm itself.
    let tests = problem.tests.iter().filter(|test| !test.is_from_a_search() && !problem.data.binary);
    let mut inputs: Vec<(u64, &String, &PathBuf)> = tests
        .filter_map(|test| {
            test.input_file.as_ref().and_then(|file| Some((file.metadata().ok()?.len(), &test.name, file)))
        })
        .collect();
    inputs.sort();
    let sizes = inputs.iter().take(MAX_SAMPLES).map(|(size, ..)| *size as usize);
    let fitting = infer::count_within(sizes, SAMPLES_LIMIT.0 as usize);
    if fitting < inputs.len() {
        let message = format!("the input format is inferred from the shortest {} only", text::count(fitting, "test"));
        diagnostics
            .push(Diagnostic::note(message).help(format!("at most {MAX_SAMPLES} tests and {SAMPLES_LIMIT} are read")));
    }
    let read = |(_, name, file): &(u64, &String, &PathBuf)| {
        let text = std::fs::read(file).ok().and_then(|bytes| text::decode(&bytes));
        let sample = text.as_ref().and_then(|text| Sample::new(name, text.as_bytes()));
        if sample.is_none() {
            let note = "this test is empty or is not text, so it says nothing about the input format";
            diagnostics.push(Diagnostic::note(note).in_file(file));
        }
        sample
    };
    inputs[..fitting].iter().filter_map(read).collect()
}

fn read_program(program: &Program, problem: &Problem, diagnostics: &Diagnostics) -> Option<infer::Program> {
    let path = program.path().filter(|path| path.is_file())?;
    let note = |message: String| diagnostics.push(Diagnostic::note(message).in_file(path));
    let language = compile::language_of(program, &problem.run.profile).ok()??;
    let syntax = language.syntax_of(path);
    if !syntax.has_a_grammar() {
        note("only C, C++, Python, Java and Kotlin sources are used to infer the input format".to_owned());
        return None;
    }
    let Some(source) = files::read_limited(path, SOURCE_LIMIT, "source").ok().and_then(|bytes| text::decode(&bytes))
    else {
        note(format!("this source is unreadable or over {SOURCE_LIMIT}, so it is not used to infer the input format"));
        return None;
    };
    let read = infer::Program::read(&files::name_of(path), Source::new(source.as_bytes(), syntax));
    if read.has_errors && read.outline.values.is_empty() {
        note("this source could not be parsed, so it is not used to infer the input format".to_owned());
        return None;
    }
    Some(read)
}

/// Reads the first `statement.*`, or the `README.md` that BaekjoonHub saves, in these folders.
fn statement_near(programs: &[&Program], problem: &Problem, diagnostics: &Diagnostics) -> Option<Statement> {
    let is_a_statement = |file: &PathBuf| {
        let is_from_baekjoon_hub =
            || String::from_utf8_lossy(&files::start_of(file, 1000)).contains("acmicpc.net/problem/");
        let name = files::name_of(file).to_lowercase();
        file.is_file() && (name.starts_with("statement.") || (name == "readme.md" && is_from_baekjoon_hub()))
    };
    let mut faults = Vec::new();
    let sources = || programs.iter().filter_map(|program| program.path());
    let own = sources()
        .flat_map(|source| SideFiles::within(source, problem).files(SideFile::Statement).cloned().collect::<Vec<_>>());
    let own: Vec<PathBuf> = own.collect();
    let folders = sources().map(files::parent).chain(folders_of(problem));
    for file in own.iter().cloned().chain(folders.flat_map(files::children).filter(is_a_statement)) {
        let fault = match read_statement(&file) {
            Ok(statement) => {
                diagnostics.extend(own.contains(&file).then(|| SideFile::Statement.note_of_use(&file)));
                return Some(statement);
            }
            Err(error) => Diagnostic::from(error),
        };
        faults.push(Diagnostic { message: format!("{}, so it is left out", fault.message), ..fault }.into_warning());
    }
    diagnostics.extend(faults);
    None
}

pub fn warn_of_unused_statement(problem: &Problem, statement: Option<&Statement>, diagnostics: &Diagnostics) {
    if statement.is_some() && problem.input.declared.is_some() {
        let warning =
            Diagnostic::warning("--statement is not used for the input, because the problem has an [input] table");
        diagnostics.push(warning.in_file(&problem.source));
    }
}
