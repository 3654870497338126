//! Reads the problems of Library Checker (judge.yosupo.jp). Most of their tests are generated, and `hash.json` has the
//! hashes that the inputs and answers must have.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use super::package::{FAILURES, Package, expect_verdicts};
use super::unknown_words::unknown_word;
use crate::base::{Diagnostic, Result, Size, files};
use crate::load::toml_file::{METADATA_LIMIT, TomlFile, read_text};
use crate::model::{Expectation, Helper, Program, Protocol, Referee, Solution, Test, Verdict};

pub const FILE_NAME: &str = "info.toml";
const KEYS: [&str; 8] = ["title", "timelimit", "forum", "checker", "verifier", "tests", "solutions", "params"];
const SOLUTION_KEYS: [&str; 6] = ["name", "expect", "allow_wa", "allow_re", "allow_tle", "function"];
const MEMORY_LIMIT: Size = Size::gib(1);

#[derive(Deserialize)]
struct Info {
    #[serde(default)]
    title: String,
    timelimit: f64,
    checker: Option<String>,
    /// Library Checker's word for the input validator.
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<ListedSolution>,
    /// The problem's programs get these constants by including `params.h`.
    #[serde(default)]
    params: Table,
    #[serde(flatten)]
    other_keys: Table,
}

/// A generator or a set of input files, and how many tests it gives.
#[derive(Deserialize)]
struct Tests {
    name: String,
    number: usize,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ListedSolution {
    name: String,
    expect: String,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// Whether the solution is only a function, which the problem's `grader.cpp` calls.
    function: bool,
    #[serde(flatten)]
    other_keys: Table,
}

pub fn read(package: &mut Package<'_>) -> Result<()> {
    let folder = package.problem.folder.clone();
    let info: Info = TomlFile::read(&package.problem.source, METADATA_LIMIT)?.parse()?;
    package.problem.about.title = info.title.clone();
    let problem_warnings = info.other_keys.keys().filter_map(|key| unknown_word("key", key, &KEYS));
    let solution_keys = info.solutions.iter().flat_map(|listed| listed.other_keys.keys());
    let warnings = problem_warnings.chain(solution_keys.filter_map(|key| unknown_word("key", key, &SOLUTION_KEYS)));
    package.loader.diagnostics.extend(warnings.map(|warning| warning.in_file(&package.problem.source)));
    package.problem.run.limits.time = package.seconds("the time limit", info.timelimit)?;
    package.problem.run.limits.memory = MEMORY_LIMIT;

    // The hashes assume that the package's programs are built as C++17. A user's own C++ is not affected.
    let cpp17 = package.profiles.define_standard("cpp", "cpp17", "c++17");
    let common = folder.ancestors().map(|top| top.join("common")).find(|common| common.join("testlib.h").is_file());
    common.into_iter().chain([folder.join("grader")]).for_each(|headers| package.profiles.include(headers));
    // Library Checker's tool writes `params.h` before it builds anything. Here the file exists only in memory.
    let definitions = info.params.iter().map(|(name, value)| match value {
        Value::Integer(number) => format!("#define {name} (long long){number}\n"),
        Value::String(text) => format!("#define {name} \"{text}\"\n"),
        other => format!("#define {name} {other}\n"),
    });
    let params = (folder.join("params.h"), definitions.collect::<String>());
    package.profiles.both().into_iter().for_each(|profile| profile.additions.generated_files.push(params.clone()));
    let program = |package: &Package<'_>, name: &str| -> Result<Program> {
        Ok(Program { language: name.ends_with(".cpp").then(|| cpp17.clone()), ..package.program(name)? })
    };

    package.problem.reference = Some(program(package, "sol/correct.cpp")?);
    let validator = program(package, info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
    package.problem.input.validators.push(Helper::new(validator));
    package.problem.output.checker =
        Some(Referee::new(program(package, info.checker.as_deref().unwrap_or("checker.cpp"))?, Protocol::Testlib));
    for listed in &info.solutions {
        let mut program = program(package, &format!("sol/{}", listed.name))?;
        program.packaging.other_sources.extend(listed.function.then(|| package.file("grader/grader.cpp")).transpose()?);
        let is_unknown = verdicts(&listed.expect).is_empty() && !["", "AC"].contains(&listed.expect.as_str());
        if is_unknown {
            let message = format!("{} expects `{}`, which is not a known label", listed.name, listed.expect);
            package.warn(message, "use WA, RE or TLE");
        }
        let allowed = [("WA", listed.allow_wa), ("RE", listed.allow_re), ("TLE", listed.allow_tle)]
            .into_iter()
            .filter(|(_, is_allowed)| *is_allowed);
        let tolerated: Vec<Verdict> = allowed.flat_map(|(name, _)| verdicts(name)).copied().collect();
        let expected = expect_verdicts(verdicts(&listed.expect), if is_unknown { &FAILURES } else { &tolerated });
        package.problem.solutions.push(Solution { program, expected: Expectation { is_unknown, ..expected } });
    }

    package.check_test_count(info.tests.iter().fold(0, |sum, tests| sum.saturating_add(tests.number)))?;
    let hashes = hashes(&folder.join("hash.json"))?;
    for Tests { name: source, number } in &info.tests {
        let generator = (!source.ends_with(".in")).then(|| program(package, &format!("gen/{source}"))).transpose()?;
        let generator = generator.map(|program| Helper { program, args: vec!["{seed}".to_owned()] });
        for index in 0..*number {
            let name = format!("{}_{index:02}", files::name_of(&Path::new(source).with_extension("")));
            package.problem.tests.push(Test {
                input_file: generator.is_none().then(|| package.file(&format!("gen/{name}.in"))).transpose()?,
                recipe: generator.as_ref().map(|generator| generator.recipe(index as u64, index)),
                // The path is not meant to exist. The answers that Library Checker's tool leaves in `out/` may be
                // stale, so they are not used.
                answer_file: folder.join("gen").join(format!("{name}.answer")),
                checksums: ["in", "out"].map(|extension| hashes.get(&format!("{name}.{extension}")).cloned()),
                name,
                ..Test::default()
            });
        }
        package.problem.input.generators.extend(generator);
    }
    Ok(())
}

/// Library Checker has no verdict for memory or output size, so RE covers those.
fn verdicts(name: &str) -> &'static [Verdict] {
    match name {
        "WA" => &[Verdict::Wa, Verdict::Pe],
        "RE" => &[Verdict::Mle, Verdict::Ole, Verdict::Re],
        "TLE" => &[Verdict::Tle],
        _ => &[],
    }
}

fn hashes(file: &Path) -> Result<BTreeMap<String, String>> {
    if !file.exists() {
        return Ok(BTreeMap::new());
    }
    serde_json::from_str(&read_text(file, METADATA_LIMIT)?)
        .map_err(|error| Diagnostic::error(format!("this is not a JSON map of hashes: {error}")).in_file(file).into())
}
