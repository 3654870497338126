//! Reads the packages that Codeforces' Polygon exports, with or without their generated tests and answers.

mod testset;

use std::path::PathBuf;

use roxmltree::{Document, Node};

use super::package::{FAILURES, Package, expect_verdicts};
use crate::base::{Diagnostic, Place, Result, Size, files, text};
use crate::load::referees::check_file_name;
use crate::load::toml_file::read_text;
use crate::model::{Expectation, Helper, Program, Protocol, Referee, Solution, Verdict};

pub const FILE_NAME: &str = "problem.xml";
const XML_SIZE_LIMIT: Size = Size::mib(16);

pub fn read(package: &mut Package<'_>) -> Result<()> {
    let text = read_text(&package.problem.source, XML_SIZE_LIMIT)?;
    let document = Document::parse(&text).map_err(|error| {
        let (line, column) = (error.pos().row as usize, error.pos().col as usize);
        let place = Place { line, column, line_text: text.lines().nth(line - 1).unwrap_or_default().to_owned() };
        Diagnostic::error(format!("this is not valid XML: {error}")).in_file(&package.problem.source).at(place)
    })?;
    let root = document.root_element();
    let names = || elements_at(root, "names/name");
    let title = names().find(|name| name.attribute("language") == Some("english")).or(names().next());
    package.problem.about.title = title.and_then(|name| name.attribute("value")).unwrap_or_default().to_owned();
    package.problem.about.tags =
        elements_at(root, "tags/tag").filter_map(|tag| tag.attribute("value")).map(str::to_owned).collect();
    package.profiles.include(package.problem.folder.join("files"));
    for name in ["c", "cpp"] {
        package.profiles.define_language(name, name, |language| language.compile.push("-DONLINE_JUDGE".to_owned()));
    }

    let judging = elements_at(root, "judging")
        .next()
        .ok_or_else(|| package.error("there is no <judging>", "download the package again"))?;
    let file = |key: &str, stream: &str| {
        judging.attribute(key).filter(|name| !name.is_empty() && *name != stream).map(str::to_owned)
    };
    package.problem.run.files.input = file("input-file", "stdin");
    package.problem.run.files.output = file("output-file", "stdout");
    for name in package.problem.run.files.input.iter().chain(&package.problem.run.files.output) {
        check_file_name(name).map_err(|message| package.error(message, "correct it in <judging>"))?;
    }
    let runs_twice = judging.attribute("run-count").is_some_and(|runs| runs != "1");
    let has = |path| elements_at(root, path).next().is_some();
    let unsupported_features = [
        (runs_twice, "a Polygon problem that runs a solution twice"),
        (has("files/resources/file/assets/asset"), "a Polygon problem whose solutions are built with a grader"),
        (has("assets/scorer"), "a Polygon problem with a scorer"),
    ];
    package.problem.package.unsupported =
        unsupported_features.into_iter().find(|(is_used, _)| *is_used).map(|(_, feature)| feature.to_owned());

    if let Some(source) = elements_at(root, "assets/checker/source").next() {
        package.problem.output.checker = Some(Referee::new(program(package, source)?, Protocol::Testlib));
    }
    if let Some(source) = elements_at(root, "assets/interactor/source").next() {
        package.problem.output.interactor = Some(Referee::new(program(package, source)?, Protocol::Testlib));
        // A submission talks to an interactor through standard input and output, whatever files the package names.
        package.problem.run.files = Default::default();
    }
    for source in elements_at(root, "assets/validators/validator/source") {
        let validator = Helper::new(program(package, source)?);
        package.problem.input.validators.push(validator);
    }
    elements_at(root, "assets/solutions/solution").try_for_each(|solution| read_solution(package, solution))?;
    warn_of_unlisted_solutions(package, root);
    // The testset called `tests` is judged, or the first one if none has that name.
    let testset = elements_at(judging, "testset").min_by_key(|testset| testset.attribute("name") != Some("tests"));
    for other in elements_at(judging, "testset").filter(|other| Some(*other) != testset) {
        let message = format!("the testset `{}` is not judged", other.attribute("name").unwrap_or_default());
        package.warn(message, "only the testset `tests` is judged, so move these tests into it");
    }
    let testset = testset.ok_or_else(|| package.error("there is no <testset>", "download the package again"))?;
    testset::read(package, root, testset)
}

fn warn_of_unlisted_solutions(package: &Package<'_>, root: Node<'_, '_>) {
    let listed: Vec<PathBuf> = elements_at(root, "assets/solutions/solution/source")
        .filter_map(|source| package.file(source.attribute("path")?).ok())
        .collect();
    let mut unlisted = files::children(&package.problem.folder.join("solutions"));
    unlisted.retain(|file| package.problem.run.profile.language_of(file).is_some() && !listed.contains(file));
    if !unlisted.is_empty() {
        let names = text::list(unlisted.iter().map(|file| files::name_of(file)));
        let help = "add each under <solutions> with a tag, or judge it with `grader test FILE`";
        package.warn(format!("these solutions are not judged, because this file does not list them: {names}"), help);
    }
}

/// Returns the elements that a path of tag names, such as `names/name`, leads to from `node`.
fn elements_at<'a>(node: Node<'a, 'a>, path: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    let step = |nodes: Vec<Node<'a, 'a>>, name: &str| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    };
    path.split('/').fold(vec![node], step).into_iter()
}

/// Makes a program of a `<source>` element. Its `type`, such as `cpp.g++17`, can select a version of the language.
fn program(package: &mut Package<'_>, source: Node<'_, '_>) -> Result<Program> {
    let program = package.program(source.attribute("path").unwrap_or_default())?;
    let kind = source.attribute("type").unwrap_or_default();
    let year = ["11", "14", "17", "20"]
        .into_iter()
        .find(|year| kind.starts_with("cpp.") && kind.contains(&format!("++{year}")));
    let language = match year {
        Some(year) => Some(package.profiles.define_standard("cpp", &format!("cpp{year}"), &format!("gnu++{year}"))),
        None if kind == "python.2" || kind == "python.pypy2" => Some(package.profiles.define_python2()),
        None => kind.starts_with("python.pypy").then(|| "pypy".to_owned()),
    };
    Ok(Program { language, ..program })
}

fn read_solution(package: &mut Package<'_>, solution: Node<'_, '_>) -> Result<()> {
    let tag = solution.attribute("tag").unwrap_or_default();
    let Some(source) = elements_at(solution, "source").next().filter(|_| tag != "do-not-run") else { return Ok(()) };
    let mut program = program(package, source)?;
    let expected = match tag {
        "main" | "accepted" => Expectation::accepted(),
        "wrong-answer" => expect_verdicts(&[Verdict::Pa, Verdict::Wa], &[]),
        "presentation-error" => expect_verdicts(&[Verdict::Pe], &[]),
        "time-limit-exceeded" => expect_verdicts(&[Verdict::Tle], &[]),
        "memory-limit-exceeded" => expect_verdicts(&[Verdict::Mle], &[]),
        "time-limit-exceeded-or-accepted" => expect_verdicts(&[], &[Verdict::Tle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => expect_verdicts(&[Verdict::Tle, Verdict::Mle], &[]),
        "rejected" => Expectation { permitted: [&[Verdict::Pa], &FAILURES[..]].concat(), ..Expectation::default() },
        _ => {
            let name = package.problem.name_of(&program);
            package.warn(format!("{name} is skipped, since the tag `{tag}` is not supported"), "give it another tag");
            program.packaging.unsupported = Some(format!("the solution tag `{tag}`"));
            expect_verdicts(&[], &FAILURES)
        }
    };
    if elements_at(solution, "extra-tags").next().is_some() {
        package.warn("not supported: a solution's tags for single groups", "only its main tag is checked");
    }
    if tag == "main" {
        package.problem.reference = Some(program.clone());
    }
    package.problem.solutions.push(Solution { program, expected });
    Ok(())
}
