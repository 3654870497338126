//! Keeps an audit's groups in `mistakes.json`, so that later runs can show them and the overrides can name them.
//!
//! A group has programs, and not students, so new work leaves it. A number goes on meaning the programs that it meant,
//! since a grade may rest on it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Work;
use crate::base::files::{self, Hash, Key};
use crate::base::{Result, text};
use crate::class::heading::Heading;
use crate::compile;
use crate::judge::PreparedProblem;
use crate::model::{Mistake, Problem, Program, SuspectLine, WrongRun};

pub const FILE_NAME: &str = "mistakes.json";
const KIND: &str = "grader record of mistakes";

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// By the problem's id.
    problems: BTreeMap<String, ProblemRecord>,
    #[serde(skip)]
    present_rules: BTreeMap<String, Hash>,
}

#[derive(Default, Serialize, Deserialize)]
struct ProblemRecord {
    /// What was found holds only under these rules.
    rules: Option<Hash>,
    groups: Vec<Group>,
    inputs_for_students: Vec<(Hash, WrongRun)>,
}

#[derive(Serialize, Deserialize)]
pub struct Group {
    pub number: usize,
    /// `run` and `suspects` are of the first.
    pub programs: Vec<Hash>,
    /// `None` once a later audit has grouped these programs in another way.
    pub run: Option<WrongRun>,
    pub is_confirmed: bool,
    pub suspects: Option<Vec<SuspectLine>>,
    /// Those under which it was last found.
    pub rules: Option<Hash>,
}

/// A group, as a row of the overrides names it.
#[derive(Clone, Copy)]
pub struct NumberedGroup<'a> {
    pub problem: &'a str,
    pub programs: &'a [Hash],
    /// Whether the problem's rules have changed since, so that its programs may be right now.
    pub is_outdated: bool,
}

/// It covers what decides whether a program is wrong on a new input. The tests and the points do not.
fn hash_of_rules(prepared: &PreparedProblem) -> Hash {
    let Problem { input, output, run, .. } = &prepared.problem;
    let mut key = Key::new("an audit's rules");
    key.add_data(&(prepared.reference_hash(), prepared.problem.comparison(""), run.limits));
    key.add_data(&(output.ignores_prompts, output.ignores_exit_status));
    input.declared.iter().flat_map(|it| it.format.source_texts()).for_each(|text| _ = key.add(text));
    let referees = output.checker.iter().chain(&output.interactor).flat_map(|referee| referee.programs());
    for program in referees.chain(input.validators.iter().map(|validator| &validator.program)) {
        key.add_hash(hash_of_program(program, &prepared.problem));
    }
    key.finish()
}

/// It stays the same when a file or a student is renamed, and when the compiler's flags change.
pub fn hash_of_program(program: &Program, problem: &Problem) -> Hash {
    let mut key = Key::new("a student's program");
    for file in compile::files_of(program, &problem.run.profile) {
        key.add(files::extension_of(&file)).add_data(&Hash::of_file(&file).ok());
    }
    key.finish()
}

impl Record {
    pub fn read(out: &Path, problems: &[Arc<PreparedProblem>]) -> Result<Self> {
        let present_rules = problems.iter().map(|it| (it.problem.id.clone(), hash_of_rules(it))).collect();
        Ok(Self { present_rules, ..Heading::read_file(&out.join(FILE_NAME), KIND)?.unwrap_or_default() })
    }

    pub fn write(self, out: &Path) -> Result<Self> {
        let heading = Heading::new(KIND, self);
        heading.write_file(&out.join(FILE_NAME))?;
        Ok(heading.into_body())
    }

    pub fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    pub fn group(&self, number: usize) -> Option<NumberedGroup<'_>> {
        let mut groups = self.problems.iter().flat_map(|(id, it)| it.groups.iter().map(move |group| (id, group)));
        let (problem, group) = groups.find(|(_, group)| group.number == number)?;
        let is_outdated = group.rules.as_ref() != self.present_rules.get(problem);
        Some(NumberedGroup { problem, programs: &group.programs, is_outdated })
    }

    /// A new group takes over an old one's number if it has the same programs, beside any that no audit has grouped.
    pub(super) fn update(
        &mut self,
        prepared: &PreparedProblem,
        work: &[Work<'_>],
        groups: Vec<Group>,
        inputs_for_students: Vec<(Hash, WrongRun)>,
    ) {
        let mut last_number = self.problems.values().flat_map(|it| &it.groups).map(|it| it.number).max().unwrap_or(0);
        let rules = self.present_rules.get(&prepared.problem.id).copied();
        let own = self.problems.entry(prepared.problem.id.clone()).or_default();
        let present: HashSet<Hash> = work.iter().map(|work| work.hash).collect();
        let current = own.groups.iter().filter(|group| group.run.is_some());
        let known: HashSet<Hash> =
            current.flat_map(|it| &it.programs).copied().filter(|it| present.contains(it)).collect();
        let known_ones =
            |group: &Group| group.programs.iter().copied().filter(|it| known.contains(it)).collect::<HashSet<_>>();
        let mut numbered = Vec::new();
        for mut group in groups {
            let is_the_same =
                |old: &Group| old.run.is_some() && !known_ones(old).is_empty() && known_ones(old) == known_ones(&group);
            match own.groups.iter().position(is_the_same).map(|at| own.groups.remove(at)) {
                Some(old) => {
                    group.number = old.number;
                    group.programs.extend(old.programs.into_iter().filter(|it| !present.contains(it)));
                }
                None => {
                    last_number += 1;
                    group.number = last_number;
                }
            }
            numbered.push(Group { rules, ..group });
        }
        own.groups.iter_mut().for_each(|old| (old.run, old.suspects) = (None, None));
        own.groups.extend(numbered);
        (own.rules, own.inputs_for_students) = (rules, inputs_for_students);
    }

    fn of(&self, prepared: &PreparedProblem) -> Option<&ProblemRecord> {
        let id = &prepared.problem.id;
        self.problems.get(id).filter(|own| own.rules.as_ref() == self.present_rules.get(id))
    }

    pub fn is_outdated_for(&self, prepared: &PreparedProblem) -> bool {
        self.problems.contains_key(&prepared.problem.id) && self.of(prepared).is_none()
    }

    pub fn inputs_for(&self, prepared: &PreparedProblem, program: Hash) -> impl Iterator<Item = &WrongRun> {
        let all = self.of(prepared).into_iter().flat_map(|own| &own.inputs_for_students);
        all.filter(move |(hash, _)| *hash == program).map(|(_, run)| run)
    }

    pub fn mistakes(&self, prepared: &PreparedProblem, work: &[Work<'_>]) -> Vec<Mistake> {
        let mistake = |group: &Group| {
            let mut members: Vec<&Work<'_>> = work.iter().filter(|work| group.programs.contains(&work.hash)).collect();
            members.sort_by(|a, b| text::natural_order(a.student, b.student));
            let explained = members.iter().find(|work| work.hash == group.programs[0]);
            let example = explained.or(members.first())?;
            Some(Mistake {
                number: group.number,
                problem: prepared.problem.id.clone(),
                students: members.iter().map(|work| work.student.to_owned()).collect(),
                accepted: members.iter().filter(|it| it.is_accepted).map(|work| work.student.to_owned()).collect(),
                run: group.run.clone()?,
                confirmed: group.is_confirmed,
                student: example.student.to_owned(),
                file: example.program.name(),
                suspects: group.suspects.clone().filter(|_| explained.is_some()),
            })
        };
        self.of(prepared).into_iter().flat_map(|own| &own.groups).filter_map(mistake).collect()
    }
}
