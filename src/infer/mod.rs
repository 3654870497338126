//! Infers an `[input]` table from a problem's samples, its solutions and its statement.
//!
//! It works in four steps:
//!
//! 1. `programs` and `statement` each give an outline: the values that they read or mention, in order.
//! 2. `layout` finds the layouts that fit every sample, and the one that agrees best with the outlines is chosen.
//! 3. `subjects` and `naming` give each variable of that layout a type and a name.
//! 4. `constraints` adds bounds and properties, once for each `Boldness`, and lists what the statement says beyond them.
//!
//! Nothing here reads a file or runs a program. `search/formats/evidence.rs` collects the evidence.

mod constraints;
mod layout;
mod naming;
mod outline;
mod programs;
mod rules;
mod samples;
mod statement;
mod subjects;
mod table;
#[cfg(test)]
mod tests;

use self::layout::{Count, Found, Item, Lines, Role, Variable};
use self::outline::Alignment;
pub use self::programs::Program;
pub use self::samples::Sample;
pub use self::statement::{Keyword, Statement};
use self::table::Gaps;
pub use self::table::InputTable;
use crate::inputs::InputFormat;

/// Layouts are searched for in the shortest samples, up to about this many bytes. The others only check the result.
const SEARCHED_BYTES: usize = 4000;
/// The programs together weigh this much more than the statement.
const WEIGHT_OF_PROGRAMS: f64 = 1.5;
/// The layout that a program reads costs this much more than the simplest that fits the samples.
const ONLY_AS_READ: f64 = 6.0;
/// A program is taken to be misread if every layout differs from it by this much.
const MISREAD: f64 = 1.4;
/// A statement that draws the input line by line weighs this much more than one that describes it.
const WEIGHT_OF_A_FORMAT_BLOCK: f64 = 4.0;

#[derive(Default)]
pub struct Evidence {
    pub samples: Vec<Sample>,
    /// The most trusted program comes first.
    pub programs: Vec<Program>,
    pub statement: Option<Statement>,
    /// The constraints of `--where`. Guesses make way for them.
    pub wanted: Vec<String>,
}

/// How far a table may go beyond the evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Boldness {
    /// Values stay close to those of the samples, and whatever is true in every sample is required.
    Cautious,
    /// The best estimate of the real constraints.
    Likely,
    /// Ranges are wide, and only well-supported properties are required.
    Bold,
    /// Only the layout and the types are required, for shrinking where a validator checks every input.
    Unlimited,
}

pub struct Inference {
    /// One for each boldness that was asked for. Every sample satisfies each of them.
    pub tables: Vec<InputTable>,
    /// The statement's constraints that were left out, each with the name of a sample that breaks it.
    pub contradictions: Vec<(String, String)>,
    /// The statement gives bounds for these names, which were matched with nothing in the samples.
    pub unmatched_names: Vec<String>,
}

/// Where the samples stopped making sense, if no layout fits them all.
pub struct NotUnderstood {
    pub sample: String,
    /// Counted from 1.
    pub line_number: usize,
    pub line: String,
    /// The table for the lines before that one.
    pub partial: Box<InputTable>,
}

struct Candidate {
    items: Vec<Item>,
    /// One for each program.
    in_programs: Vec<Alignment>,
    in_statement: Option<Alignment>,
    /// How many arrays may well be a few columns, as rows of `a[2]` or of `a[n-1]` may, or the rest of a longer array.
    tuples: usize,
    cost: f64,
}

impl Evidence {
    /// There must be at least one sample.
    pub fn infer(&mut self, boldness: &[Boldness]) -> Result<Inference, NotUnderstood> {
        self.samples.sort_by_key(|sample| sample.text.len());
        let lines: Vec<Vec<Vec<&str>>> = self.samples.iter().map(Sample::lines).collect();
        let all: Vec<&Lines<'_>> = lines.iter().map(Vec::as_slice).collect();
        let short_count = count_within(self.samples.iter().map(|sample| sample.text.len()), SEARCHED_BYTES).max(1);
        // Short samples can fit layouts that the long ones rule out. If none is left, the search is repeated on all.
        for searched in [&all[..short_count]].into_iter().chain((short_count < all.len()).then_some(&all[..])) {
            let found = self.layouts(searched).map_err(|stuck| self.not_understood(stuck))?;
            let mut candidates: Vec<_> = found.into_iter().filter_map(|found| self.compare(found, searched)).collect();
            self.add_costs_of_programs(&mut candidates);
            candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            if let Some(inference) = candidates.iter().find_map(|candidate| self.tables(candidate, &all, boldness)) {
                return Ok(inference);
            }
        }
        Err(self.not_understood(layout::Stuck { items: Vec::new(), sample: 0, line: 0 }))
    }

    /// Returns a table whose inputs have the shape of this sample, with other values.
    pub fn variations_of(&self, sample: &Sample) -> Option<InputTable> {
        let table =
            Self::default().table_for(layout::shape_of(&sample.lines())?, sample.clone(), Boldness::Cautious)?;
        let unread = |statement: &Statement| statement.restrictions.iter().map(|it| it.text.clone()).collect();
        let gaps =
            self.statement.as_ref().map(|it| Gaps { unread: unread(it), has_another_layout: true, ..Gaps::default() });
        Some(InputTable { gaps, ..table })
    }

    /// Returns a table that takes each line of the sample as a list of any words. It is of use only with a validator.
    pub fn any_lines(sample: &Sample) -> Option<InputTable> {
        let row = Item::Line(vec![layout::Field::Array(1, layout::Count::Unstated(2))]);
        let items = vec![Item::Repeat(layout::Count::Unstated(0), vec![row])];
        Self::default().table_for(items, sample.clone(), Boldness::Unlimited)
    }

    /// Names what the evidence consists of, as in "2 samples", "a.cpp" and "statement.md".
    pub fn sources(&self) -> Vec<String> {
        let informative = self.programs.iter().filter(|program| !program.outline.values.is_empty());
        let programs = informative.map(|program| program.name.clone());
        let statement = self.statement.iter().map(|statement| {
            if statement.file_name == "-" { "the statement" } else { &statement.file_name }.to_owned()
        });
        [crate::base::text::count(self.samples.len(), "sample")].into_iter().chain(programs).chain(statement).collect()
    }

    /// Makes the table for a given layout, with `sample` as the only sample.
    fn table_for(mut self, items: Vec<Item>, sample: Sample, boldness: Boldness) -> Option<InputTable> {
        self.samples = vec![sample];
        let lines = self.samples[0].lines();
        let candidate = self.compare(Found { items, cost: 0.0 }, &[&lines])?;
        self.tables(&candidate, &[&lines], &[boldness])?.tables.pop()
    }

    fn sample_rejected_by(&self, format: &InputFormat) -> Option<&Sample> {
        self.samples.iter().find(|sample| format.check(sample.text.as_bytes()).is_err())
    }

    fn layouts(&self, samples: &[&Lines<'_>]) -> Result<Vec<Found>, layout::Stuck> {
        let read = self.programs.iter().filter_map(|program| layout::as_read(&program.outline.values, samples));
        let read: Vec<Vec<Item>> = read.filter(|items| layout::variables(items, samples).is_some()).collect();
        let mut found = match layout::search(samples, &self.constant_loops()) {
            Err(stuck) if read.is_empty() => return Err(stuck),
            found => found.unwrap_or_default(),
        };
        let cheapest = found.iter().map(|found| found.cost).reduce(f64::min).unwrap_or_default();
        found.extend(read.into_iter().map(|items| Found { items, cost: cheapest + ONLY_AS_READ }));
        Ok(found)
    }

    fn constant_loops(&self) -> Vec<i64> {
        let of_programs = self.programs.iter().map(|program| &program.outline);
        let outlines = of_programs.chain(self.statement.iter().map(|statement| &statement.names.outline));
        let counts = outlines.flat_map(|outline| &outline.values).flat_map(|value| value.loops.iter().flatten());
        counts.filter_map(|count| count.value(&[])).collect()
    }

    fn weight_of_the_statement(&self) -> f64 {
        let is_exact = self.statement.as_ref().is_some_and(|statement| statement.names.outline.is_exact);
        if is_exact { WEIGHT_OF_A_FORMAT_BLOCK } else { 1.0 }
    }

    /// A program that agrees with no layout has been misread, and so has no say.
    fn add_costs_of_programs(&self, candidates: &mut Vec<Candidate>) {
        let is_understood = |&at: &usize| {
            !self.programs[at].outline.values.is_empty()
                && candidates.iter().any(|it| it.in_programs[at].cost < MISREAD)
        };
        let understood: Vec<usize> = (0..self.programs.len()).filter(is_understood).collect();
        // A program often reads a row such as `l r` in a loop, but its columns have ranges of their own. It may also
        // read a list's first value apart.
        let without_programs = candidates.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).map_or(0, |best| best.tuples);
        candidates.retain(|candidate| understood.is_empty() || candidate.tuples <= without_programs);
        // Programs for one problem read it in much the same way, so a second one is not as much evidence again.
        let weight = WEIGHT_OF_PROGRAMS / self.weight_of_the_statement() / understood.len().max(1) as f64;
        for candidate in candidates {
            candidate.cost += weight * understood.iter().map(|&at| candidate.in_programs[at].cost).sum::<f64>();
        }
    }

    /// Compares a layout with the outlines, and adds the cost of its differences from the statement to its own.
    fn compare(&self, found: Found, samples: &[&Lines<'_>]) -> Option<Candidate> {
        let variables = layout::variables(&found.items, samples)?;
        let in_programs: Vec<Alignment> =
            self.programs.iter().map(|program| program.outline.align_a_program(&variables)).collect();
        let mut names = vec![String::new(); variables.len()];
        for (program, alignment) in self.programs.iter().zip(&in_programs).rev() {
            for (value, index) in program.outline.values.iter().zip(&alignment.pairs) {
                index.iter().for_each(|&index| names[index].clone_from(&value.name));
            }
        }
        let in_statement = self.statement.as_ref().map(|statement| statement.names.outline.align(&variables, &names));
        let of_statement =
            in_statement.as_ref().map_or(0.0, |alignment| self.weight_of_the_statement() * alignment.cost);
        let cost = found.cost + layout::oddness(&variables) + of_statement;
        let is_a_tuple = |it: &&Variable<'_>| match it.counts[..] {
            [.., Count::Constant(length)] => it.role == Role::Array && length <= 4,
            [_, .., length] => it.role == Role::Array && !matches!(length, Count::Linear { offset: 0, .. }),
            [Count::Linear { offset: ..0, .. }] => {
                it.role == Role::Array && variables.iter().any(|other| other.line == it.line && other.id < it.id)
            }
            _ => false,
        };
        let tuples = variables.iter().filter(is_a_tuple).count();
        debug!("a layout costs {:.1} alone and {cost:.1} with the statement: {:?}", found.cost, found.items);
        Some(Candidate { items: found.items, in_programs, in_statement, tuples, cost })
    }

    /// Returns `None` if some sample does not satisfy one of the tables.
    fn tables(&self, candidate: &Candidate, samples: &[&Lines<'_>], boldness: &[Boldness]) -> Option<Inference> {
        let variables = layout::variables(&candidate.items, samples)?;
        let mut subjects = subjects::subjects(variables, self, candidate);
        naming::give_names(&mut subjects);
        let format = layout::format_text(&candidate.items, &subjects::names_by_id(&subjects));
        let stated = self.statement.iter().zip(&candidate.in_statement);
        let pairs =
            stated.flat_map(|(statement, alignment)| statement.names.outline.values.iter().zip(&alignment.pairs));
        let unmatched = pairs.filter(|(value, variable)| value.high.is_some() && variable.is_none());
        let unmatched_names = unmatched.map(|(value, _)| value.name.clone()).collect();
        let mut inference = Inference { tables: Vec::new(), contradictions: Vec::new(), unmatched_names };
        for &boldness in boldness {
            let (mut table, contradictions) = constraints::table(&format, &subjects, self, boldness);
            if let Some((gaps, alignment)) = table.gaps.as_mut().zip(candidate.in_statement.as_ref()) {
                gaps.has_another_layout = alignment.has_a_wrong_count;
            }
            let parsed = table.parse().inspect_err(|error| debug!("{table:?} is not valid: {}", error.message)).ok()?;
            if let Some(sample) = self.sample_rejected_by(&parsed) {
                debug!("{table:?} rejects {}", sample.name);
                return None;
            }
            inference.tables.push(table);
            inference.contradictions = contradictions;
        }
        Some(inference)
    }

    fn not_understood(&self, stuck: layout::Stuck) -> NotUnderstood {
        let sample = &self.samples[stuck.sample];
        let start = Sample { text: sample.text.split_inclusive('\n').take(stuck.line).collect(), ..sample.clone() };
        let evidence = Self { programs: self.programs.clone(), statement: self.statement.clone(), ..Self::default() };
        let partial = evidence.table_for(stuck.items, start, Boldness::Likely);
        NotUnderstood {
            sample: sample.name.clone(),
            line_number: stuck.line + 1,
            line: sample.text.lines().nth(stuck.line).unwrap_or_default().to_owned(),
            partial: Box::new(partial.unwrap_or_default()),
        }
    }
}

/// Returns how many of the first sizes add up to no more than `total`.
pub fn count_within(sizes: impl Iterator<Item = usize>, total: usize) -> usize {
    sizes.scan(total, |left, size| left.checked_sub(size).map(|rest| *left = rest)).count()
}
