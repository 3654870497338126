//! Reads what the previous run left in the output folder: the results that `--only` keeps, and the scores that a
//! regrade is compared with.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::gradebook::{GradeChange, Gradebook};
use super::heading::Heading;
use super::journal;
use crate::base::files::{self, IfPresent, PendingWrite};
use crate::base::text::{self, count};
use crate::base::units::show_score;
use crate::base::{Context, Diagnostic, Diagnostics, Result};
use crate::model::{Account, Problem, Status, SubmissionResult};
use crate::report::records::{RecordSpan, Records, ResultsOnDisk};

const FILE_NAME: &str = ".results.jsonl";
const KIND: &str = "grader class results";
pub const RESULTS_JSON: &str = "results.json";

/// The previous run's results, which stay on the disk until one is asked for.
pub struct KeptResults {
    file: Option<(PathBuf, Records)>,
    /// By the student's name. The inner map is by problem.
    students: BTreeMap<String, (Account, HashMap<String, RecordSpan>)>,
}

impl KeptResults {
    pub fn write(results: &ResultsOnDisk, out: &Path) -> Result<Option<Diagnostic>> {
        let pending = PendingWrite::with_writer(&out.join(FILE_NAME), |file| {
            writeln!(file, "{}", serde_json::to_string(&Heading::new(KIND, ()))?)?;
            results.copy_to(file)
        });
        pending?.commit(IfPresent::Replace)
    }

    /// There are none if nothing has been graded into `out` yet.
    pub fn open(out: &Path, problems: &[&Problem]) -> Result<Self> {
        let path = out.join(FILE_NAME);
        let mut students = BTreeMap::<_, (Account, HashMap<_, _>)>::new();
        let refuse = |why: String| {
            Diagnostic::error(format!("--only cannot keep the other students' results, because {why}"))
                .in_file(out)
                .help("run it once without --only")
        };
        if !path.exists() && out.join(RESULTS_JSON).exists() {
            return Err(refuse("this folder has no full record of them".to_owned()).into());
        } else if !path.exists() {
            return Ok(Self { file: None, students });
        }
        let records = File::open(&path).and_then(Records::new).on_path("read", &path)?;
        Heading::<()>::read(&records, KIND, &path)?;
        for line in records.lines().skip(1) {
            let (span, line) = line.on_path("read", &path)?;
            let Ok(SubmissionResult { author: Some(author), problem, max_score, .. }) = serde_json::from_slice(&line)
            else {
                return Err(refuse("their record is damaged".to_owned()).into());
            };
            if !problems.iter().any(|current| current.id == problem && current.max_score() == max_score) {
                let why = format!("they are for a problem {problem} that is worth {} points", show_score(max_score));
                return Err(refuse(why).into());
            }
            students.entry(author.student).or_insert_with(|| (author.account, HashMap::new())).1.insert(problem, span);
        }
        Ok(Self { file: Some((path, records)), students })
    }

    pub fn students(&self) -> impl Iterator<Item = (&String, &Account)> {
        self.students.iter().map(|(name, (account, _))| (name, account))
    }

    pub fn get(&self, student: &str, problem: &str) -> Result<Option<SubmissionResult>> {
        let span = self.students.get(student).and_then(|(_, spans)| spans.get(problem));
        self.file.as_ref().zip(span).map(|((path, records), &span)| records.get(span).on_path("read", path)).transpose()
    }
}

/// The previous run's scores. They come from its `results.json`, which every release writes.
#[derive(Deserialize)]
pub struct EarlierScores {
    results: Vec<EarlierScore>,
}

#[derive(Deserialize)]
struct EarlierScore {
    student: String,
    problem: String,
    status: Status,
    score: Option<f64>,
    r#override: Option<IgnoredAny>,
}

impl EarlierScores {
    pub fn read(out: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(File::open(out.join(RESULTS_JSON)).ok()?)).ok()
    }

    pub fn changes_in(&self, gradebook: &Gradebook) -> Vec<GradeChange> {
        let earlier: HashMap<(&str, &str), Option<f64>> =
            self.results.iter().map(|it| ((&*it.student, &*it.problem), it.score)).collect();
        let mut changes = Vec::new();
        for row in &gradebook.students {
            for (problem, mark) in gradebook.problems.iter().zip(&row.marks) {
                // A newcomer is listed only for the points that they have earned.
                let before = earlier.get(&(&*row.name, &**problem)).copied();
                if before.unwrap_or(Some(0.0)).map(show_score) != mark.score.map(show_score) {
                    changes.push(GradeChange {
                        student: row.name.clone(),
                        problem: problem.clone(),
                        before: before.flatten(),
                        after: mark.score,
                    });
                }
            }
        }
        changes
    }

    /// Warns if the teacher's overrides or most of the students are gone, which usually means a mistake in the command.
    /// In the latter case, the files in `out` are copied before this run replaces them.
    pub fn guard(&self, gradebook: &Gradebook, out: &Path, diagnostics: &Diagnostics) -> Result<()> {
        let has_overrides = gradebook.students.iter().flat_map(|row| &row.marks).any(|mark| mark.is_overridden);
        if !has_overrides && self.results.iter().any(|result| result.r#override.is_some()) {
            let warning = Diagnostic::warning("the last run applied your overrides, and this one has none");
            diagnostics.push(warning.help("pass --overrides FILE on every run").urgent());
        }
        let current: HashSet<&str> =
            gradebook.students.iter().filter(|row| !row.has_handed_in_nothing()).map(|row| &*row.name).collect();
        let mut earlier: Vec<&str> =
            self.results.iter().filter(|it| it.status != Status::Missing).map(|it| &*it.student).collect();
        earlier.dedup();
        let dropped: Vec<&&str> = earlier.iter().filter(|student| !current.contains(*student)).collect();
        if dropped.len() * 2 <= earlier.len() {
            return Ok(());
        }
        let mut folders = (1..).map(|number| out.join(format!("earlier-{number}")));
        let copy = folders.find(|folder| folder.symlink_metadata().is_err()).expect("the numbers do not run out");
        let at_the_top = files::files_in(out).into_iter().filter(|file| files::name_of(file) != journal::FILE_NAME);
        for file in at_the_top.chain(files::files_in(&out.join("feedback"))) {
            let target = copy.join(file.strip_prefix(out).unwrap_or(&file));
            let copied = fs::create_dir_all(files::parent(&target)).and_then(|()| fs::copy(&file, &target));
            copied.on_path("write", &target)?;
        }
        let message = format!(
            "this run has no work from {} of the last run's {}, so the earlier grades are kept in {}/: {}",
            dropped.len(),
            count(earlier.len(), "student"),
            files::display_path(&copy),
            text::list(dropped)
        );
        let help = "to grade some students and keep the others, pass --only NAME";
        diagnostics.push(Diagnostic::warning(message).help(help).urgent());
        Ok(())
    }
}
