//! Reads a `<testset>` of a Polygon package's `problem.xml`: its limits, its tests and their groups.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::{elements_at, program};
use crate::base::{Result, Size, files};
use crate::load::formats::package::Package;
use crate::load::groups::add_transitive_dependencies;
use crate::load::unused_files;
use crate::model::{Group, Helper, Program, ScoreScale, Scoring, Test, TestOptions};

/// At most this many of the tests' generator commands are kept for making random inputs, as `stress` does.
const MAX_GENERATORS: usize = 30;

pub fn read(package: &mut Package<'_>, root: Node<'_, '_>, testset: Node<'_, '_>) -> Result<()> {
    let setting = |name| elements_at(testset, name).next().and_then(|node| node.text()).unwrap_or_default().trim();
    let damaged = |message: String| package.error(message, "download the package again");
    let number = |name| setting(name).parse::<f64>().map_err(|_| damaged(format!("<{name}> is not a number")));
    let (time, memory) = (number("time-limit")? / 1000.0, number("memory-limit")? / Size::mib(1).0 as f64);
    package.problem.run.limits.time = package.seconds("the time limit", time)?;
    package.problem.run.limits.memory = package.mebibytes("the memory limit", memory)?;
    let tests: Vec<Node<'_, '_>> = elements_at(testset, "tests/test").collect();
    package.check_test_count(tests.len())?;
    if setting("test-count").parse().is_ok_and(|count: usize| count != tests.len()) {
        let message = format!("<test-count> is {}, and {} tests are listed", setting("test-count"), tests.len());
        return Err(package.error(message, "download the package again"));
    }
    let points = |node: &Node<'_, '_>| node.attribute("points")?.parse().ok().filter(|it| (0.0..=1e9).contains(it));
    let is_scored = tests.iter().any(|test| points(test).is_some())
        || elements_at(testset, "groups/group").any(|group| points(&group).is_some());
    let is_percent = elements_at(root, "judging")
        .any(|judging| judging.attribute("treat-points-from-checker-as-percent") == Some("true"));
    // An older testlib mistakes `--testset` and `--group` for the name of a report file, so they are passed only if the
    // source of the checker or the interactor mentions them.
    let checker_takes_group_args =
        package.problem.output.checker.iter().chain(&package.problem.output.interactor).any(|referee| {
            let source = referee.helper.program.path().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
            let markers = ["--group", "--testset", "checker.group", "checker.testset"];
            markers.iter().any(|marker| memchr::memmem::find(&source, marker.as_bytes()).is_some())
        });
    for (node, number) in tests.iter().zip(1..) {
        let file = |pattern| {
            let file = files::absolute(&package.problem.folder.join(fill_in_number(setting(pattern), number)));
            Some(file)
                .filter(|file| file.starts_with(&package.problem.folder))
                .ok_or_else(|| package.error(format!("<{pattern}> leads out of the package"), "correct it"))
        };
        let (input, answer_file) = (file("input-path-pattern")?, file("answer-path-pattern")?);
        let mut test =
            Test { name: files::name_of(&input), input_file: Some(input.clone()), answer_file, ..Test::default() };
        // `from-file` marks a test whose generator writes several files, so its command cannot serve as a recipe.
        let command = node.attribute("cmd").filter(|_| node.attribute("from-file").is_none());
        match command.map(|command| generator(package, root, command)) {
            Some(Ok(generator)) => {
                test.recipe = Some(generator.recipe(0, 0));
                // testlib seeds its random numbers from all of the arguments, so one more argument gives a new input.
                let seeded = Helper { args: [generator.args, vec!["{seed}".to_owned()]].concat(), ..generator };
                let generators = &mut package.problem.input.generators;
                if generators.len() < MAX_GENERATORS && !generators.contains(&seeded) {
                    generators.push(seeded);
                }
            }
            // A test needs no generator if the package has its input.
            _ if input.is_file() => {}
            Some(Err(error)) => return Err(error),
            None if node.attribute("cmd").is_some() => {
                package.problem.package.unsupported =
                    Some("a generator that writes several tests; use the full package".to_owned())
            }
            None => return Err(package.lacks(&format!("`{}`", package.problem.name_of(&Program::file(input))))),
        }

        let group = node.attribute("group").unwrap_or_default();
        let mut args = vec!["--testset".to_owned(), "tests".to_owned()];
        if !group.is_empty() {
            args.extend(["--group".to_owned(), group.to_owned()]);
        }
        let maximum = if is_percent { Some(100.0) } else { points(node) };
        let options = TestOptions {
            referee_args: if checker_takes_group_args { args.clone() } else { Vec::new() },
            validator_args: vec![args; package.problem.input.validators.len()],
            score: maximum.map_or(ScoreScale::Ignored, ScoreScale::OutOf),
            weight: points(node).or(Some(0.0)),
            ..TestOptions::default()
        };
        if is_scored {
            let (groups, name) = (&mut package.problem.groups, if group.is_empty() { "tests" } else { group });
            let index = groups.iter().position(|known| known.name == name).unwrap_or(groups.len());
            if index == groups.len() {
                groups.push(Group { name: name.to_owned(), scoring: Scoring::Mean, ..Group::default() });
            }
            groups[index].points += points(node).unwrap_or(0.0);
            test.groups.push(index);
        }
        package.check_group_count(package.problem.groups.len())?;
        // An input that is not a test, as in `stress`, gets the last test's checker arguments and score scale.
        package.problem.data.default_options.referee_args.clone_from(&options.referee_args);
        package.problem.data.default_options.score = options.score;
        package.problem.data.options.insert(test.name.clone(), options);
        package.problem.tests.push(test);
    }

    report_unlisted_tests(package);

    let is_group = |name: &str| {
        elements_at(testset, "groups/group").any(|group| group.attribute("name") == Some(name))
            || tests.iter().any(|test| test.attribute("group") == Some(name))
    };
    let mut needed = elements_at(testset, "groups/group/dependencies/dependency")
        .filter_map(|dependency| dependency.attribute("group"));
    if let Some(unknown) = needed.find(|name| !is_group(name)) {
        return Err(
            package.error(format!("a group depends on `{unknown}`, which is not a group"), "correct the dependency")
        );
    }
    let groups = &mut package.problem.groups;
    for node in elements_at(testset, "groups/group") {
        let index_of = |name: Option<&str>| groups.iter().position(|group| Some(group.name.as_str()) == name);
        let depends = elements_at(node, "dependencies/dependency")
            .filter_map(|dependency| index_of(dependency.attribute("group")))
            .collect();
        let Some(group) = index_of(node.attribute("name")).map(|index| &mut groups[index]) else { continue };
        group.depends = depends;
        if node.attribute("points-policy") == Some("complete-group") {
            (group.scoring, group.points) = (Scoring::Least, points(&node).unwrap_or(group.points));
        }
    }
    if add_transitive_dependencies(groups).is_some() {
        return Err(package.error("its groups depend on each other in a circle", "remove one dependency"));
    }
    Ok(())
}

fn report_unlisted_tests(package: &mut Package<'_>) {
    let tests = &package.problem.tests;
    let listed: HashSet<&PathBuf> =
        tests.iter().flat_map(|test| test.input_file.iter().chain([&test.answer_file])).collect();
    let folder = tests.first().map(|test| files::parent(&test.answer_file));
    let Some(folder) = folder.filter(|folder| *folder != package.problem.folder) else { return };
    let mut unlisted = files::children(folder);
    unlisted.retain(|file| file.is_file() && !listed.contains(file) && unused_files::looks_like_a_test(file));
    let names: Vec<String> = unlisted.iter().map(|file| files::name_of(file)).collect();
    let help = "only the tests that problem.xml lists are judged: add these in Polygon, and download the package again";
    let error =
        unused_files::error(&package.problem, folder, "these look like tests, and are not listed", &names, help);
    package.problem.data.unused.extend(error);
}

/// Finds the generator that a test's command, such as `gen 10 5`, runs, and returns it with the command's arguments.
fn generator(package: &mut Package<'_>, root: Node<'_, '_>, command: &str) -> Result<Helper> {
    let mut words = shell_words::split(command)
        .unwrap_or_else(|_| command.split_whitespace().map(str::to_owned).collect())
        .into_iter();
    let name = words.next().unwrap_or_default();
    let is_named = |path: &str| Path::new(path).file_stem().is_some_and(|stem| *stem == *name);
    let mut sources = elements_at(root, "files/executables/executable/source");
    let source = sources.find(|source| source.attribute("path").is_some_and(is_named));
    let source = source.ok_or_else(|| package.lacks(&format!("generator `{name}`")))?;
    Ok(Helper { program: program(package, source)?, args: words.collect() })
}

/// Fills in a pattern such as `tests/%02d.a`.
fn fill_in_number(pattern: &str, number: usize) -> String {
    let (before, rest) = pattern.split_once('%').unwrap_or_default();
    let Some((width, after)) = rest.split_once('d') else { return format!("{pattern}{number}") };
    let width = width.parse::<usize>().unwrap_or(0).min(20);
    format!("{before}{number:0width$}{after}")
}
