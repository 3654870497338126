//! Weighs all that is known about each line, and names the few that are most likely to be at fault.

use std::collections::BTreeMap;

use super::findings::Fix;
use super::trials::{Effect, Flips};
use super::watching::Coverage;
use crate::base::text::{self, count};
use crate::compile::Runnable;
use crate::model::SuspectLine;
use crate::source::{LineFacts, Source};

const MAX_SUSPECTS: usize = 3;
/// No line is named unless the likeliest has this share of the suspicion, and none that has less than the second.
const SHARE_TO_SPEAK: f64 = 0.15;
const SHARE_TO_LIST: f64 = 0.05;

#[derive(Default)]
pub struct Evidence {
    lines: Vec<String>,
    facts: BTreeMap<usize, LineFacts>,
    warnings: BTreeMap<usize, String>,
    /// The line and the cause.
    pub crash: Option<(usize, String)>,
    pub coverage: Coverage,
    pub wrong_print: Option<usize>,
    pub is_endless: bool,
    /// Whether it is no reason to name a line that the wrong output merely depends on it.
    pub needs_strong_reasons: bool,
    repairs: BTreeMap<usize, Repaired>,
}

/// What the repairs of one line have done.
#[derive(Clone, Copy, Default)]
struct Repaired {
    /// The failing and the passing examples under the best repair, and its worth from 0 to 1.
    best: (Flips, Flips),
    worth: f64,
    /// The worth of the best repair that breaks nothing, and of the best that also repairs everything.
    harmless_worth: f64,
    complete_worth: f64,
    helpful: usize,
    changes_failures: bool,
    changes_only_failures: bool,
}

impl Evidence {
    pub fn learn_source(&mut self, name: String, source: Option<&Source>, program: &Runnable) {
        let text = source.or(program.sources().first()).map_or("", Source::text);
        self.lines = text.lines().map(|line| line.trim().to_owned()).collect();
        self.facts = source.map(Source::line_facts).unwrap_or_default();
        for (line, message) in program.warnings_in(&name) {
            self.warnings.entry(line).or_insert(message);
        }
    }

    pub fn note(&mut self, effect @ &Effect { repair, failing, passing, .. }: &Effect<'_>) {
        let line = self.repairs.entry(repair.line).or_default();
        // Among very many unlikely changes, some help by chance.
        let weight = [1.0, 0.9, 0.75, 0.55][repair.likelihood as usize];
        let worth =
            weight * share(failing.flipped, failing.tried) * (1.0 - share(passing.flipped, passing.tried)).powi(2);
        if worth > line.worth {
            (line.best, line.worth) = ((failing, passing), worth);
        }
        if passing.flipped == 0 {
            line.harmless_worth = line.harmless_worth.max(worth);
        }
        if effect.repairs_all() {
            line.complete_worth = line.complete_worth.max(weight);
        }
        line.helpful += usize::from(worth > 0.25);
        line.changes_failures |= failing.changed > 0;
        line.changes_only_failures |= failing.changed > 0 && passing.changed == 0 && passing.tried >= 4;
    }

    /// Returns how many failing and passing runs have reached a line, if that is known.
    fn runs_of(&self, line: usize) -> Option<[usize; 2]> {
        let step = self.facts.get(&line)?.step.filter(|_| self.coverage.runs[0] > 0)?;
        Some(self.coverage.runs_by_line.get(&step).copied().unwrap_or_default())
    }

    pub fn suggests_undefined_behaviour(&self) -> bool {
        self.crash.is_some() || !self.warnings.is_empty()
    }

    pub fn may_have_run(&self, line: usize) -> bool {
        self.runs_of(line).is_none_or(|[failing, _]| failing > 0)
    }

    /// A program's only print is bound to be the wrong one, which says nothing against it.
    fn has_several_prints(&self) -> bool {
        self.facts.values().filter(|facts| facts.prints && !facts.is_in_a_library).count() > 1
    }

    /// The innermost loop around nearly all the places where a long run was seen.
    fn busy_loop(&self) -> Option<usize> {
        let busy = &self.coverage.busy_lines;
        let holds_them = |start: usize, end: usize| {
            10 * busy.iter().filter(|line| (start..=end).contains(line)).count() >= 9 * busy.len()
        };
        let loops = self.facts.iter().rev().filter_map(|(&start, facts)| Some((start, facts.end_of_loop?)));
        let commonest = || busy.iter().copied().max_by_key(|line| busy.iter().filter(|other| *other == line).count());
        loops
            .filter(|_| !busy.is_empty())
            .find(|&(start, end)| holds_them(start, end))
            .map(|(start, _)| start)
            .or_else(commonest)
    }

    /// Each is a weight and a value. The weights were fitted to real bugs, as `docs/measurements.md` describes.
    fn signs_of(&self, line: usize) -> [(f64, f64); 20] {
        let facts = self.facts.get(&line).copied().unwrap_or_default();
        let repaired = self.repairs.get(&line).copied().unwrap_or_default();
        let [all_failing, all_passing] = self.coverage.runs;
        let [failing, passing] = self.runs_of(line).unwrap_or(self.coverage.runs);
        let ochiai = failing as f64 / ((all_failing * (failing + passing)) as f64).sqrt().max(1.0);
        let is = f64::from;
        [
            (2.2, repaired.worth),
            (1.2, repaired.harmless_worth),
            (0.9, repaired.complete_worth),
            (0.1, (1.0 + repaired.helpful as f64).ln()),
            (0.3, is(repaired.changes_failures)),
            (0.4, is(repaired.changes_only_failures)),
            (1.1, ochiai),
            (1.3, share(failing, all_failing)),
            (0.2, if all_passing > 0 { 1.0 - share(passing, all_passing) } else { 0.0 }),
            (2.3, is(self.crash.as_ref().is_some_and(|(crash, _)| *crash == line))),
            (2.4, is(self.warnings.contains_key(&line))),
            (0.9, is(self.wrong_print == Some(line) && self.has_several_prints())),
            (4.8, is(self.busy_loop() == Some(line))),
            (-0.2, is(facts.has_a_condition)),
            (-1.2, is(facts.reads)),
            (0.6, is(facts.prints)),
            (0.2, is(facts.has_a_number)),
            (0.3, (1.0 + facts.operators as f64).ln()),
            (-1.2, is(facts.step.is_none())),
            (-2.1, is(facts.is_in_a_library)),
        ]
    }

    /// A line with a score that is higher by 1 is `e` times as likely to be at fault.
    pub fn score_of(&self, line: usize) -> f64 {
        self.signs_of(line).iter().map(|(weight, value)| weight * value).sum()
    }

    pub fn suspects(&self, fix: Option<&Fix>) -> Vec<SuspectLine> {
        let mut lines: Vec<usize> = self.facts.keys().copied().filter(|&line| self.may_have_run(line)).collect();
        lines.extend(
            self.warnings
                .keys()
                .copied()
                .chain(self.crash.iter().map(|(line, _)| *line))
                .chain(fix.map(|fix| fix.line)),
        );
        lines.sort();
        lines.dedup();
        let is_fixed = |line: usize| fix.is_some_and(|fix| fix.line == line);
        let mut weighed: Vec<(usize, f64)> = lines.into_iter().map(|line| (line, self.score_of(line).exp())).collect();
        let total: f64 = weighed.iter().map(|(_, odds)| odds).sum();
        weighed.sort_by(|a, b| is_fixed(b.0).cmp(&is_fixed(a.0)).then(b.1.total_cmp(&a.1)));
        weighed
            .iter()
            .for_each(|&(line, _)| debug!("signs of line {line}: {:?}", self.signs_of(line).map(|(_, value)| value)));
        if fix.is_none() && weighed.first().is_none_or(|(_, odds)| odds / total < SHARE_TO_SPEAK) {
            return Vec::new();
        }
        let listed = weighed.into_iter().filter(|&(line, odds)| is_fixed(line) || odds / total >= SHARE_TO_LIST);
        let suspect = |(line, _): (usize, f64)| {
            let source = self.lines.get(line.checked_sub(1)?)?.clone();
            Some(SuspectLine { line, source, reason: self.reason_for(line, is_fixed(line))? })
        };
        listed.filter_map(suspect).take(MAX_SUSPECTS).collect()
    }

    /// Returns `None` if nothing that was seen points at the line.
    fn reason_for(&self, line: usize, is_fixed: bool) -> Option<String> {
        let repaired = self.repairs.get(&line).copied().unwrap_or_default();
        let mut reasons: Vec<String> = Vec::new();
        reasons.extend(
            self.crash
                .iter()
                .filter(|(crash, _)| *crash == line)
                .map(|(_, cause)| format!("it goes wrong here: {cause}")),
        );
        reasons.extend(self.warnings.get(&line).map(|warning| format!("the compiler warns: {warning}")));
        if self.busy_loop() == Some(line) {
            reasons.push(
                if self.is_endless { "the program never gets past this" } else { "nearly all the time goes here" }
                    .to_owned(),
            );
        }
        let (Flips { tried, flipped, .. }, passing) = repaired.best;
        if is_fixed {
            reasons.push("a small change here repairs every failing input".to_owned());
        } else if repaired.worth > 0.1 {
            let repairs = match (flipped, tried) {
                (1, 1) => "the failing input".to_owned(),
                _ if flipped == tried => format!("{tried} failing inputs"),
                _ => format!("{flipped} of {}", count(tried, "failing input")),
            };
            let breaks = if passing.flipped > 0 {
                format!(", but breaks {} of {} others", passing.flipped, passing.tried)
            } else {
                String::new()
            };
            reasons.push(format!("a small change here repairs {repairs}{breaks}"));
        }
        let [all_failing, all_passing] = self.coverage.runs;
        match self.runs_of(line) {
            _ if reasons.len() > 1 => {}
            Some([failing, passing]) if failing == all_failing && all_passing > 1 && 2 * passing <= all_passing => {
                reasons.push(format!("every failing input runs it, and {passing} of {all_passing} passing ones do"));
            }
            _ if self.wrong_print == Some(line) && self.has_several_prints() => {
                reasons.push("it prints the first wrong part of the output".to_owned())
            }
            _ if !reasons.is_empty() || self.needs_strong_reasons => {}
            _ if repaired.changes_only_failures => {
                reasons.push("some changes here alter only the wrong outputs".to_owned())
            }
            _ if repaired.changes_failures => reasons.push("the wrong output depends on it".to_owned()),
            _ => {}
        }
        (!reasons.is_empty()).then(|| text::clip(&reasons.join("; "), 300))
    }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
