//! `grader new` creates a small working problem, for the user to edit into their own. Its reference (the trusted
//! solution) adds two numbers. It can also write a checker or an interactor, for a new problem or an existing one,
//! or a source's side files, such as the start of a brute force.

mod beside;
mod brute;
mod referee;

use std::path::{Path, PathBuf};

use clap::Args;

use self::referee::RefereeTemplate;
use super::cli::rerun::{as_argument, command_line};
use super::cli::{Console, ExitStatus};
use crate::base::files::{self, display_path};
use crate::base::{Diagnostic, Result};
use crate::judge::environment::{Environment, Options};
use crate::load::{self, SideFile};
use crate::model::Change;
use crate::report::json::Body;
use crate::report::terminal::plain;

pub const EXAMPLES: &str = "\
Examples:
  grader new sum && grader run sum
  grader new sum -l cpp
  grader new . --checker            add a checker to the problem in this folder
  grader new guess --interactor
  grader new sol.cpp --brute        start a brute force that reads the same input
  grader new c.cpp --checker        write c_checker.py, which c.cpp alone is then judged with";

#[derive(Args)]
pub struct NewArgs {
    /// The problem's id or folder. An id is created in the workspace's problems/ if there is one. With a flag, it may be your solution's file
    #[arg(required_unless_present = "brute", default_value = ".", hide_default_value = true)]
    pub name: PathBuf,
    /// Write only a brute force to fill in, which already reads the input
    #[arg(long, group = "part")]
    pub brute: bool,
    /// Also write a checker to fill in; if the problem exists, write only that
    #[arg(long, group = "part")]
    pub checker: bool,
    /// Also write an interactor to fill in; if the problem exists, write only that
    #[arg(long, group = "part")]
    pub interactor: bool,
    /// Write only a generator to fill in, beside the solution that NAME is
    #[arg(long, group = "part")]
    pub generator: bool,
    /// Keep a statement that you paste, beside the solution that NAME is
    #[arg(long, group = "part")]
    pub statement: bool,
    /// The language of the programs that are written [default: python if it is installed, else cpp]
    #[arg(short, long, value_name = "NAME", value_parser = SOLUTIONS.map(|(language, ..)| language))]
    pub language: Option<String>,
}

/// A language's name, the file name of the reference, and the reference's source.
pub const SOLUTIONS: [(&str, &str, &str); 4] = [
    ("python", "solution.py", "a, b = map(int, input().split())\nprint(a + b)\n"),
    (
        "cpp",
        "solution.cpp",
        "#include <iostream>\n\nint main() {\n    long long a, b;\n    std::cin >> a >> b;\n    std::cout << a + b << '\\n';\n}\n",
    ),
    (
        "java",
        "Main.java",
        "import java.util.Scanner;\n\npublic class Main {\n    public static void main(String[] args) {\n        Scanner in = new Scanner(System.in);\n        System.out.println(in.nextLong() + in.nextLong());\n    }\n}\n",
    ),
    (
        "kotlin",
        "solution.kt",
        "fun main() {\n    val (a, b) = readln().trim().split(\" \").map { it.toLong() }\n    println(a + b)\n}\n",
    ),
];

/// A bare name is an id, and goes into the workspace's folder of problems if there is one. Anything else is a path.
fn folder_of(name: &Path) -> PathBuf {
    let is_id = !name.to_string_lossy().contains(std::path::is_separator) && name.file_name().is_some();
    let problems_folder =
        load::workspace_of(files::working_folder()).and_then(load::problems_folder_in).filter(|_| is_id);
    files::absolute(&problems_folder.unwrap_or_default().join(name))
}

/// Writes the new problem's files, or nothing if any of them exists.
fn scaffold(folder: &Path, language: &str, referee: Option<&RefereeTemplate>) -> Result<Vec<Change>> {
    let (_, reference, source) = SOLUTIONS.into_iter().find(|(known, ..)| *known == language).unwrap_or(SOLUTIONS[0]);
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let problem_toml = include_str!("problem.toml").replacen("REFERENCE ", &quoted(reference), 1);
    let problem_toml = problem_toml.replacen("TITLE", &quoted(&files::name_of(folder)), 1);
    let problem_toml = referee.and_then(|referee| referee.with_key(&problem_toml)).unwrap_or(problem_toml);
    let mut contents = vec![("problem.toml", &*problem_toml)];
    match referee.and_then(|referee| referee.solution) {
        Some(solution) => contents.extend([(reference, solution), ("tests/sample-1.in", "100 37\n")]),
        None => contents.extend([(reference, source), ("tests/sample-1.in", "1 2\n"), ("tests/sample-1.out", "3\n")]),
    }
    contents.extend(referee.map(|referee| (referee.file_name, referee.source)));
    if let Some((name, _)) = contents.iter().find(|(name, _)| folder.join(name).symlink_metadata().is_ok()) {
        let error =
            Diagnostic::error("nothing was written, because this file would be replaced").in_file(folder.join(name));
        return Err(error.help("choose another name").into());
    }
    let write = |(name, text): &(&str, &str)| {
        files::create(&folder.join(name), text.as_bytes())
            .map(|()| Change::new_file(&files::name_of(folder), folder.join(name)))
    };
    contents.iter().map(write).collect()
}

pub fn execute(args: &NewArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let prefers_python = files::find_executable("python3").is_some() || files::find_executable("g++").is_none();
    let language = args.language.as_deref().unwrap_or(if prefers_python { "python" } else { "cpp" });
    if args.brute {
        let (file, solution) = brute::write(&args.name, language, console)?;
        let words = match solution {
            Some(solution) => vec![as_argument(display_path(&solution))],
            None => vec!["FILE".to_owned(), "--against".to_owned(), as_argument(display_path(&file))],
        };
        let command = command_line([vec!["grader".to_owned(), "why".to_owned()], words].concat());
        return Ok(report(
            &[Change::new_file(&files::name_of(files::parent(&file)), file)],
            &format!("Fill it in, and try `{command}`."),
            console,
        ));
    }
    let source = load::contest::locate(&args.name);
    let side_file = match () {
        () if args.generator => {
            Some((SideFile::Generator, "Fill it in. `stress` and `why` then take their inputs from it."))
        }
        () if args.statement => Some((SideFile::Statement, "`stress`, `why` and `infer` now read it.")),
        () if args.checker && source.is_file() => Some((SideFile::Checker, "Fill it in. It is found by its name.")),
        () if args.interactor && source.is_file() => {
            Some((SideFile::Interactor, "Fill it in, and give it tests with `grader add`. It is found by its name."))
        }
        () => None,
    };
    if let Some((kind, next_step)) = side_file {
        let file = beside::write(&source, kind, language, console)?;
        return Ok(report(&[Change::new_file(&files::name_of(files::parent(&file)), file)], next_step, console));
    }
    let referee =
        (args.checker || args.interactor).then(|| RefereeTemplate::of(args.interactor, language)).transpose()?;
    let mut folder = folder_of(&args.name);
    if folder.is_file() {
        let error = Diagnostic::error("this is a file, and a problem is a folder").in_file(folder);
        return Err(error.help("name a folder, such as `.`").into());
    } else if referee.is_some() && !folder.exists() {
        let with_letter =
            load::contest::folders_with_letter(files::working_folder(), &args.name.to_string_lossy().to_lowercase());
        folder = load::at_most_one(with_letter, |folder| display_path(folder))?.unwrap_or(folder);
    }
    let adds_a_referee = referee.is_some() && !files::children(&folder).is_empty();
    if folder.exists() && !folder.join("problem.toml").exists() && !(adds_a_referee && args.checker) {
        let environment = Environment::open(&[&folder], Options::default(), console)?;
        environment.loader().check_takeover(&folder, usize::from(adds_a_referee))?;
    }
    let (changes, next_step) = match referee {
        Some(referee) if adds_a_referee => {
            let changes = referee.add_to(&folder, console.diagnostics)?;
            let file = as_argument(display_path(&folder.join(referee.file_name)));
            let then = match changes.len() {
                1 => format!(", and pass --checker {} to `grader test`", crate::base::platform::quote(&file)),
                _ if args.interactor => ", and give it tests with `grader add`".to_owned(),
                _ => String::new(),
            };
            (changes, format!("Fill in {file}{then}."))
        }
        _ => {
            let command = format!("grader run {}", crate::base::platform::quote(&as_argument(display_path(&folder))));
            (scaffold(&folder, language, referee.as_ref())?, format!("Try `{command}`."))
        }
    };
    Ok(report(&changes, &next_step, console))
}

fn report(changes: &[Change], next_step: &str, console: &Console<'_>) -> ExitStatus {
    console.show(|page| {
        for change in changes {
            let verb = if change.is_new { "Wrote" } else { "Changed" };
            page.line([plain(format!("{verb} {}", display_path(&change.file)))]);
        }
        page.line([plain(next_step)]);
    });
    console.show_json(|| Body::changes(changes));
    ExitStatus::AsExpected
}
