//! Prepares the language's own debugger for a program and an input.
//!
//! A debugger takes the user's commands and controls another process, so it runs outside the sandbox and the limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde::Serialize;

use super::Worker;
use crate::base::{Diagnostic, Error, Result, files, platform};
use crate::compile::{self, Build, Runnable};
use crate::model::{BuildVariant, Problem, Profile, Program, WarmHost};

const INPUT: &str = "grader-input.txt";
const PYTHON_START: &str = "grader_debug.py";

pub struct Debugger {
    pub command: Command,
    /// The few commands that a newcomer needs.
    pub advice: &'static str,
}

/// What an editor needs to start a debugger of its own.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Launch {
    /// `input` is a file in the working `folder`, for standard input.
    Native { program: String, folder: String, input: String },
    /// The `program` runs the source on the input.
    Python { interpreter: String, program: String, args: Vec<String>, folder: String },
    /// Only the grader can start one.
    Other,
}

type Files<'a> = Vec<(String, &'a [u8])>;

impl Debugger {
    /// The program will stop at `line`, or else where it starts.
    pub fn of(
        worker: &mut Worker<'_>,
        program: &Program,
        problem: &Problem,
        input: &[u8],
        line: Option<usize>,
    ) -> Result<Self> {
        let (profile, built) = (&problem.run.profile, build(worker, program, problem)?);
        let own = built.command(problem.limits_for(built.language()).memory);
        let mut files = input_files(problem, input);
        // A debugger looks for the source in its working folder.
        let source = built.main_file().and_then(|file| Some((files::name_of(file), std::fs::read(file).ok()?)));
        files.extend(source.iter().map(|(name, text)| (name.clone(), &text[..])));
        let start_of_jdb;
        let (words, advice) = match built.language() {
            Some(language) if language.c_headers => {
                // Only a source in UTF-8 is built under its own name.
                let copy = source.iter().find(|(_, text)| !text.starts_with(b"#line 1 "));
                let name = copy.map_or_else(|| files::name_of(&source_of(program)), |(name, _)| name.clone());
                native(&own.words[0], &line.map_or("main".to_owned(), |line| format!("'{name}':{line}")))?
            }
            Some(language) if language.warm == WarmHost::Python => {
                if problem.run.profile.additions.driver_for(language).is_some() {
                    let error = Diagnostic::error("pdb cannot be opened on functions that a driver calls");
                    return Err(error.help("`grader why` without --debug shows the values").into());
                }
                files.push((PYTHON_START.to_owned(), include_bytes!("debug.py")));
                let words = [
                    own.words[0].clone(),
                    PYTHON_START.into(),
                    INPUT.into(),
                    source_of(program).into(),
                    line.unwrap_or(0).to_string().into(),
                ];
                (words.into(), "in pdb, type `n` for the next line, `p x` to print x, `c` to go on and `q` to quit")
            }
            Some(language) if language.warm == WarmHost::Jvm => {
                let (words, main_class) = jdb(worker, &built, profile)?;
                start_of_jdb = format!("stop in {main_class}.main(java.lang.String[])\nrun\n");
                files.push(("jdb.ini".to_owned(), start_of_jdb.as_bytes()));
                (
                    words,
                    "in jdb, type `next` for the next line, `locals` or `dump x` for values, `cont` to go on and `quit`",
                )
            }
            _ => {
                let error = Diagnostic::error("--debug needs a source in C, C++, Python, Java or Kotlin");
                return Err(error.in_file(program.name()).into());
            }
        };
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).envs(own.env).current_dir(worker.engine.cache.folder_with(&files)?);
        Ok(Self { command, advice })
    }
}

impl Launch {
    pub fn of(worker: &mut Worker<'_>, program: &Program, problem: &Problem, input: &[u8]) -> Result<Self> {
        let built = build(worker, program, problem)?;
        let own = built.command(problem.limits_for(built.language()).memory);
        let mut files = input_files(problem, input);
        files.push((PYTHON_START.to_owned(), include_bytes!("debug.py")));
        let folder = worker.engine.cache.folder_with(&files)?;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let (first_word, input) = (text(own.words[0].as_ref()), text(&folder.join(INPUT)));
        Ok(match built.language() {
            Some(language) if language.c_headers => Self::Native { program: first_word, folder: text(&folder), input },
            Some(it) if it.warm == WarmHost::Python && problem.run.profile.additions.driver_for(it).is_none() => {
                Self::Python {
                    interpreter: first_word,
                    program: text(&folder.join(PYTHON_START)),
                    args: vec![input, text(&source_of(program))],
                    folder: text(&folder),
                }
            }
            _ => Self::Other,
        })
    }
}

fn source_of(program: &Program) -> PathBuf {
    files::absolute(program.path().unwrap_or(Path::new("")))
}

fn input_files<'a>(problem: &Problem, input: &'a [u8]) -> Files<'a> {
    problem.run.files.input.iter().cloned().chain([INPUT.to_owned()]).map(|name| (name, input)).collect()
}

fn build(worker: &mut Worker<'_>, program: &Program, problem: &Problem) -> Result<Arc<Runnable>> {
    let mut profile = Profile::clone(&problem.run.profile);
    // A copy is what is compiled, and a debugger is to know the user's own file.
    if compile::language_of(program, &profile)?.is_some_and(|language| language.c_headers) {
        let texts = compile::source_texts(program, &profile, worker.engine.file_access_for(program, false))?;
        let (source, text) = (source_of(program), texts.first().and_then(|(_, text)| std::str::from_utf8(text).ok()));
        let quoted = source.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        profile.additions.generated_files.extend(text.map(|text| (source, format!("#line 1 \"{quoted}\"\n{text}"))));
    }
    match worker.build(&Program { variant: BuildVariant::Debug, ..program.clone() }, &profile, false)? {
        Build::Ready(built) => Ok(built),
        Build::Refused(error) => {
            Err(Diagnostic::error("this does not compile").in_file(program.name()).help(error.message).into())
        }
    }
}

fn native(executable: &OsString, place: &str) -> Result<(Vec<OsString>, &'static str)> {
    let with_executable = |tool: OsString, flag: &str, commands: [String; 2]| {
        let commands = commands.into_iter().flat_map(|command| [flag.into(), command.into()]);
        [tool].into_iter().chain(commands).chain([executable.clone()]).collect::<Vec<OsString>>()
    };
    if let Some(gdb) = files::find_executable("gdb") {
        let mut words = with_executable(gdb.into(), "-ex", [format!("break {place}"), format!("run < {INPUT}")]);
        words.insert(1, "--quiet".into());
        Ok((words, "in gdb, type `n` for the next line, `p x` to print x, `info locals`, `c` to go on and `q` to quit"))
    } else if let Some(lldb) = files::find_executable("lldb") {
        let words = with_executable(lldb.into(), "-o", [format!("b {place}"), format!("process launch -i {INPUT}")]);
        Ok((
            words,
            "in lldb, type `n` for the next line, `p x` to print x, `v` for all values, `c` to go on and `q` to quit",
        ))
    } else {
        Err(not_installed("gdb or lldb", platform::HOW_TO_GET_A_DEBUGGER))
    }
}

/// Returns the command and the class that has `main`. jdb cannot redirect a program's input, so a class of ours does.
fn jdb(worker: &mut Worker<'_>, built: &Runnable, profile: &Profile) -> Result<(Vec<OsString>, String)> {
    let no_jdk = || not_installed("jdb", "install a whole JDK, and not only a runtime");
    let tool = files::find_executable("jdb").ok_or_else(no_jdk)?;
    let folder = worker.engine.cache.folder_with(&[("GraderDebug.java", include_str!("GraderDebug.java"))])?;
    let profile = Profile { additions: Default::default(), ..profile.clone() };
    let Build::Ready(starter) = worker.build(&Program::file(folder.join("GraderDebug.java")), &profile, true)? else {
        return Err(no_jdk());
    };
    let ((own_path, main_class), (starter_path, _)) =
        built.class_path().zip(starter.class_path()).ok_or_else(no_jdk)?;
    let class_path: OsString = [&*starter_path, platform::PATH_SEPARATOR.as_ref(), &*own_path].into_iter().collect();
    let words = [
        tool.into(),
        "-sourcepath".into(),
        ".".into(),
        "-classpath".into(),
        class_path,
        "GraderDebug".into(),
        INPUT.into(),
        (&main_class).into(),
    ];
    Ok((words.into(), main_class))
}

fn not_installed(tool: &str, advice: &str) -> Error {
    Diagnostic::error(format!("--debug needs {tool}, which is not installed")).help(advice).into()
}
