//! Turns a Kattis package's tree of test folders into a flat list of subtasks.
//!
//! The newer versions of the format state each folder's points and how its scores are aggregated. In the legacy
//! version, a grader combines the results in each folder. Where flat subtasks cannot give the same score, the tree is
//! kept too (see `graders.rs`).

use super::data::TestFolder;
use super::graders;
use super::metadata::Metadata;
use crate::base::{Error, Result};
use crate::load::formats::package::Package;
use crate::load::groups::add_transitive_dependencies;
use crate::model::{Group, ScoreScale, Scoring};

struct Subtask {
    name: String,
    tests: Vec<usize>,
    points: f64,
    scoring: Scoring,
    scale: ScoreScale,
    dependencies: Vec<String>,
}

/// Adds the scoring groups to the problem. Returns false if its way of scoring is not supported. The verdicts are still
/// right then, but the problem is worth no points.
pub fn read(package: &mut Package<'_>, metadata: &Metadata, root: &TestFolder) -> Result<bool> {
    let has_legacy_keys = |node: &TestFolder| {
        ["accept_score", "grader_flags", "grading", "range"].iter().any(|key| node.inherited(key).is_given())
    };
    // A package in a draft version may still use the legacy keys, in the top two levels of folders.
    let is_legacy = metadata.is_legacy
        || root.children.iter().flat_map(|top| top.children.iter().chain([top])).any(has_legacy_keys);
    let found = if is_legacy { legacy_subtasks(package, metadata, root) } else { aggregated_subtasks(root) };
    let is_scored = found.is_ok();
    let subtasks = match found {
        // `Error::unsupported` makes this kind of error.
        Err(Error::NoToolchain { reason, .. }) => {
            package.warn(reason, "verdicts are given, but no points, and solutions that expect a score are skipped");
            vec![Subtask::new(root, 0.0, Scoring::Least, ScoreScale::Ignored)]
        }
        found => found?,
    };

    let is_group = |name: &String| name == "sample" || subtasks.iter().any(|subtask| subtask.is_in(name));
    if let Some(unknown) = subtasks.iter().flat_map(|subtask| &subtask.dependencies).find(|name| !is_group(name)) {
        let message = format!("`require_pass` names `{unknown}`, which is not a group");
        return Err(package.error(message, "give its path from data/, as in secret/small"));
    }
    package.check_group_count(subtasks.len())?;
    let problem = &mut package.problem;
    let subtasks: Vec<Subtask> = subtasks.into_iter().filter(|subtask| !subtask.tests.is_empty()).collect();
    for (index, subtask) in subtasks.iter().enumerate() {
        for &test in &subtask.tests {
            problem.tests[test].groups.push(index);
            problem.data.options.entry(problem.tests[test].name.clone()).or_default().score = subtask.scale;
        }
        let is_needed = |&other: &usize| subtask.dependencies.iter().any(|name| subtasks[other].is_in(name));
        let name = if subtask.name.is_empty() { "all" } else { &subtask.name }.to_owned();
        let depends = (0..subtasks.len()).filter(is_needed).collect();
        let Subtask { points, scoring, .. } = *subtask;
        problem.groups.push(Group { name, points, scoring, depends, ..Group::default() });
    }
    problem.data.default_options.score = subtasks.last().map_or(ScoreScale::Ignored, |subtask| subtask.scale);
    if add_transitive_dependencies(&mut problem.groups).is_some() {
        return Err(package.error("`require_pass` has a circular dependency", "name only earlier groups"));
    }
    Ok(is_scored)
}

impl Subtask {
    fn new(node: &TestFolder, points: f64, scoring: Scoring, scale: ScoreScale) -> Self {
        Self { name: node.name.clone(), tests: node.all_tests(), points, scoring, scale, dependencies: Vec::new() }
    }

    fn is_in(&self, folder: &str) -> bool {
        std::path::Path::new(&self.name).starts_with(folder)
    }
}

/// Makes subtasks from `max_score` and `score_aggregation`, which the format has had since 2023-07-draft.
fn aggregated_subtasks(root: &TestFolder) -> Result<Vec<Subtask>> {
    // The draft version keeps these settings under `scoring`, some with other names.
    let setting = |node: &TestFolder, key: &str, draft_key: &str| {
        node.settings[0].get(key).or(node.settings[0].get("scoring").get(draft_key))
    };
    let subtask = |node: &TestFolder, default_points: Option<f64>, default_aggregation: &str| {
        let maximum = setting(node, "max_score", "score");
        let points = if maximum.is("unbounded") { None } else { maximum.number()?.or(default_points) };
        let unbounded = || Error::unsupported("scores with no upper bound", None);
        let points = points.filter(|points| *points >= 0.0).ok_or_else(unbounded)?;
        let aggregation = setting(node, "score_aggregation", "aggregation");
        let (scoring, scale) = match aggregation.text().as_deref().unwrap_or(default_aggregation) {
            "pass-fail" => (Scoring::Least, ScoreScale::Ignored),
            "min" => (Scoring::Least, ScoreScale::OutOf(points)),
            "sum" => (Scoring::Mean, ScoreScale::OutOf(points / node.all_tests().len().max(1) as f64)),
            _ => return Err(aggregation.wrong_value("pass-fail, sum or min")),
        };
        Ok(Subtask {
            dependencies: setting(node, "require_pass", "require_pass").words()?,
            ..Subtask::new(node, points, scoring, scale)
        })
    };
    let mut subtasks = Vec::new();
    for top in &root.children {
        if top.name == "sample" {
            subtasks.push(Subtask::new(top, 0.0, Scoring::Least, ScoreScale::Ignored));
            continue;
        }
        let whole = subtask(top, Some(100.0), "sum")?;
        // A subfolder is a group only if it has settings of its own.
        let has_groups = top.children.iter().any(|child| child.settings[0].is_given());
        let is_pass_fail = whole.scale == ScoreScale::Ignored;
        if !has_groups || is_pass_fail {
            subtasks.push(whole);
        } else if whole.scoring == Scoring::Mean && top.tests.is_empty() {
            for child in &top.children {
                let part = subtask(child, None, "pass-fail")?;
                subtasks.push(Subtask { dependencies: [&part.dependencies[..], &whole.dependencies].concat(), ..part });
            }
            if subtasks.iter().map(|subtask| subtask.points).sum::<f64>() > whole.points + 1e-6 {
                let feature = "groups that are together worth more than the max_score of data/secret";
                return Err(Error::unsupported(feature, None));
            }
        } else {
            return Err(Error::unsupported("a score that is not the sum of the groups' scores", None));
        }
    }
    Ok(subtasks)
}

/// If the scores are not a simple sum, it also sets the problem's tree of graders.
fn legacy_subtasks(package: &mut Package<'_>, metadata: &Metadata, root: &TestFolder) -> Result<Vec<Subtask>> {
    if metadata.yaml.get("grading").or(metadata.yaml.get("scoring")).get("objective").is("min") {
        return Err(Error::unsupported("scores that are better when lower", None));
    } else if let Some(subtasks) = flatten_to_sum(metadata, root)? {
        return Ok(subtasks);
    }
    package.problem.grading = Some(graders::read(package, root)?);
    // These subtasks only decide which tests can be skipped after a failure. The graders give the scores.
    let scale = if metadata.has_type("score") { ScoreScale::Points } else { ScoreScale::Ignored };
    let subtask = |node: &TestFolder| {
        let scoring = if node.inherited("on_reject").is("continue") { Scoring::Mean } else { Scoring::Least };
        let points = graders::stated_maximum(node)?.unwrap_or(0.0);
        Ok(Subtask { tests: node.tests.clone(), ..Subtask::new(node, points, scoring, scale) })
    };
    root.all_folders().into_iter().map(subtask).collect()
}

/// Returns subtasks whose points add up to the default grader's score, or `None` if it cannot be expressed so.
fn flatten_to_sum(metadata: &Metadata, root: &TestFolder) -> Result<Option<Vec<Subtask>>> {
    for node in root.all_folders() {
        let rewards_rejection = node.inherited("reject_score").number()?.is_some_and(|score| score != 0.0);
        if node.inherited("grading").is("custom") || rewards_rejection {
            return Ok(None);
        }
    }
    let ignores_sample = root.inherited("grader_flags").words()?.iter().any(|flag| flag == "ignore_sample");
    if !ignores_sample && root.children.len() > 1 && score_mode(root)? != "sum" {
        return Ok(None);
    }
    let mut subtasks: Vec<Subtask> = Vec::new();
    for top in &root.children {
        let needs_sample = !ignores_sample && !scores_despite_failure(root)? && top.name == "secret";
        let dependencies = if needs_sample { vec!["sample".to_owned()] } else { Vec::new() };
        if ignores_sample && top.name == "sample" {
            subtasks.push(Subtask::new(top, 0.0, Scoring::Least, ScoreScale::Ignored));
        } else {
            let Some(parts) = flatten_folder(metadata, top)? else { return Ok(None) };
            subtasks.extend(parts.into_iter().map(|part| Subtask { dependencies: dependencies.clone(), ..part }));
        }
    }
    Ok(Some(subtasks))
}

/// Returns whether the folder's other tests and groups still score when one of them fails.
fn scores_despite_failure(node: &TestFolder) -> Result<bool> {
    let flags = node.inherited("grader_flags").words()?;
    Ok(node.inherited("on_reject").is("continue")
        && flags.iter().any(|flag| flag == "always_accept" || flag == "accept_if_any_accepted"))
}

/// Returns how the default grader combines the folder's scores. If several flags say so, the last one counts.
fn score_mode(node: &TestFolder) -> Result<&'static str> {
    let flags = node.inherited("grader_flags").words()?;
    let as_mode = |flag: &String| ["sum", "avg", "min", "max"].into_iter().find(|mode| mode == flag);
    Ok(flags.iter().rev().find_map(as_mode).unwrap_or("sum"))
}

/// Returns `None` if subtasks cannot express how the folder is scored.
fn flatten_folder(metadata: &Metadata, node: &TestFolder) -> Result<Option<Vec<Subtask>>> {
    let mode = score_mode(node)?;
    let parts =
        node.children.iter().map(|child| flatten_folder(metadata, child)).collect::<Result<Option<Vec<_>>>>()?;
    let Some(parts) = parts.map(|parts| parts.into_iter().flatten().collect::<Vec<Subtask>>()) else { return Ok(None) };
    // A folder that only adds up its subfolders' scores is replaced by their subtasks.
    if mode == "sum" && node.tests.is_empty() && (scores_despite_failure(node)? || parts.len() == 1) {
        return Ok(Some(parts));
    }

    // Otherwise the folder has to become a single subtask. In a `score` problem the checker scores each test, so the
    // most that a test can earn is known only from the folder's range, and not at all if that is the range of a sum.
    let points_per_test = if metadata.has_type("score") {
        graders::upper_end(&node.inherited("range"))?.filter(|_| mode != "sum")
    } else {
        node.inherited("accept_score").number()?.or(Some(1.0))
    };
    let Some(points_per_test) = points_per_test else { return Ok(None) };
    let scale = if metadata.has_type("score") { ScoreScale::OutOf(points_per_test) } else { ScoreScale::Ignored };
    let mean = if scores_despite_failure(node)? { Scoring::Mean } else { Scoring::MeanIfAllPass };
    let (points, scoring) = match mode {
        "min" if parts.iter().all(|part| part.scoring == Scoring::Least && part.points == points_per_test) => {
            (points_per_test, Scoring::Least)
        }
        "sum" if parts.is_empty() => (points_per_test * node.tests.len() as f64, mean),
        "avg" if parts.is_empty() => (points_per_test, mean),
        _ => return Ok(None),
    };
    Ok(Some(vec![Subtask::new(node, points, scoring, scale)]))
}
