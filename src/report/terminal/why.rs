//! Shows what `grader why` has found, below the counterexample.

use similar::{Algorithm, ChangeTag, DiffTag, TextDiff, capture_diff_slices};

use super::details::{fits, labelled_text};
use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, label, plain, styled};
use super::values::values;
use crate::base::text::count;
use crate::why::findings::{Check, Contradiction, Findings, Fix, Obstacle, Run, SelfChecks, Symptom};

const INPUT_LINES: usize = 12;
const OUTPUT_LINES: usize = 4;
const LEFTOVER_STATE: &str =
    "something is left over from an earlier case: an array that is not reset, or input that was not read";

/// `file` is the user's name for the source. The fix itself is shown only if it `is_wanted`.
pub fn findings(page: &mut Page, found: &Findings, file: &str, failing: &[u8], is_wanted: bool) {
    if let Some(run) = found.near_miss.as_ref().filter(|run| fits(page, &run.input, INPUT_LINES)) {
        page.line([styled(BOLD, "A nearly identical input passes")]);
        marked_input(page, failing, &run.input);
        labelled_text(page, "got", &run.output, OUTPUT_LINES, None);
    }
    if let Some(symptom) = found.symptom {
        let cause = match symptom {
            Symptom::Overflow => "the answer is off by a multiple of 2^32, so a number has overflowed its type",
            Symptom::LeftoverState => LEFTOVER_STATE,
        };
        page.detail("hint", CYAN, cause);
    }
    found.obstacle.iter().for_each(|obstacle| page.line([styled(YELLOW, explanation_of(*obstacle))]));
    let is_cut_short =
        matches!(found.obstacle, Some(Obstacle::Interrupted | Obstacle::NoReference | Obstacle::UncheckedFix));
    let has_searched_well = found.repairs_tried > 0 && !is_cut_short && !found.has_tried_few_repairs;
    if found.has_tried_few_repairs && !is_cut_short && found.fix.is_none() {
        page.line([styled(YELLOW, "The program is slow to build or run, so only a few changes could be tried.")]);
    }
    if !found.suspects.is_empty() {
        page.line([styled(BOLD, if found.suspects.len() == 1 { "Suspect line" } else { "Suspect lines" })]);
    } else if found.repairs_tried > 0 {
        let tried = count(found.repairs_tried, "small change");
        let advice = match found.symptom {
            _ if !has_searched_well => "",
            Some(_) => " A line may be missing.",
            None => " The method may be wrong, or a case may be missing.",
        };
        page.line([styled(BOLD, "No line stands out"), plain(format!(" after {tried}.{advice}"))]);
    }
    for suspect in &found.suspects {
        // An editor can follow `file:line` only at the very start of a line.
        page.line([styled(CYAN, format!("{file}:{}", suspect.line)), plain(format!(": {}", suspect.reason))]);
        page.clipped([plain("    "), styled(BOLD, &suspect.source)]);
    }
    found.values.iter().for_each(|shown| values(page, shown, found.suspects.first().map_or("", |it| &it.source)));
    match &found.fix {
        Some(fix) if is_wanted => diff_of(page, fix, file),
        Some(_) => page.line([styled(GREEN.bold(), "A small fix exists."), plain(" To see it, add --fix.")]),
        None if is_wanted && has_searched_well => page.line([plain("No small change was found that repairs it.")]),
        None => {}
    }
}

fn explanation_of(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Interrupted => "You interrupted the search, so the evidence below is incomplete.",
        Obstacle::Flaky => {
            "The failure comes and goes, so no change can be tested. Look for a variable that is never set, an index out of range, randomness, or the order of a set."
        }
        Obstacle::UnknownLanguage => "Lines and values can be examined only in C, C++, Python, Java and Kotlin.",
        Obstacle::NotParsed => {
            "The source could not be taken apart, perhaps because of its macros, so its runs were not watched."
        }
        Obstacle::EndlessLoop => "The program does not end on this tiny input, so it probably has an endless loop.",
        Obstacle::TooSlow => "The program is too slow for a large input, which a small change seldom repairs.",
        Obstacle::UncheckedFix => {
            "A small change passes the tests, but is not offered, since too few new inputs could be tried. \
             A quicker trusted solution would help."
        }
        Obstacle::NoReference => {
            "Only the tests have answers, so no fix can be checked. For that, name a trusted solution with --against."
        }
    }
}

/// Shows `input`, with a mark under each token that `other` does not have there.
fn marked_input(page: &mut Page, other: &[u8], input: &[u8]) {
    let [other, input] = [other, input].map(String::from_utf8_lossy);
    let [old, new] = [&other, &input].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let mut is_marked: Vec<bool> =
        new.iter().zip(old.iter().chain(std::iter::repeat(&""))).map(|(new, old)| new != old).collect();
    let mut dropped = Vec::new();
    if old.len() != new.len() {
        is_marked.fill(false);
        for change in
            capture_diff_slices(Algorithm::Myers, &old, &new).into_iter().filter(|it| it.tag() != DiffTag::Equal)
        {
            is_marked[change.new_range()].fill(true);
            dropped.extend(old[change.old_range()].iter().skip(change.new_range().len()).copied());
        }
    }
    let mut marks = is_marked.into_iter();
    for (index, line) in input.lines().enumerate() {
        let (mut text, mut carets) = (vec![label(if index == 0 { "input" } else { "" })], String::new());
        for token in line.split_whitespace() {
            let is_marked = marks.next() == Some(true);
            text.extend([styled(if is_marked { GREEN.bold() } else { PLAIN }, token), plain(" ")]);
            carets += &(if is_marked { "^" } else { " " }.repeat(plain(token).width()) + " ");
        }
        page.clipped(text);
        if carets.contains('^') {
            page.clipped([label(""), styled(GREEN, carets.trim_end())]);
        }
    }
    if !dropped.is_empty() {
        page.clipped([label("without"), plain(dropped.join(" "))]);
    }
}

fn diff_of(page: &mut Page, fix: &Fix, file: &str) {
    let hard =
        if fix.hard_rounds > 0 { format!(", {} of them on hard inputs", fix.hard_rounds) } else { String::new() };
    let checked =
        format!(" passes {} and a new search of {}{hard}", count(fix.tests, "test"), count(fix.rounds, "round"));
    page.line([styled(GREEN.bold(), "This fix"), plain(checked)]);
    let diff = TextDiff::from_lines(&fix.before, &fix.source);
    for part in diff.ops().iter().filter(|part| part.tag() != DiffTag::Equal) {
        page.line([styled(CYAN, format!("{file}:{}", part.old_range().start + 1))]);
        for change in diff.iter_changes(part) {
            let (style, sign) = if change.tag() == ChangeTag::Delete { (RED, '-') } else { (GREEN, '+') };
            page.line([styled(style, format!("{sign} {}", change.value().trim_end().replace('\t', "    ")))]);
        }
    }
    let slow = if fix.has_skipped_slow_inputs { "Some large inputs took long, and were not checked. " } else { "" };
    page.line([styled(DIM, format!("{slow}Your file is unchanged."))]);
}

/// `brute_command` writes a brute force.
pub fn self_checks(page: &mut Page, found: &SelfChecks, brute_command: &str) {
    let on_one_line = |text: &[u8]| {
        String::from_utf8_lossy(text).trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join(" / ")
    };
    if !found.tiniest.is_empty() && found.contradiction.is_none() {
        page.line([styled(BOLD, "Check these answers by eye"), styled(DIM, " (a / starts a new line)")]);
        let row = |Run { input, output }: &Run| {
            vec![
                plain(crate::base::text::clip(&on_one_line(input), page.width / 2)),
                plain(on_one_line(output)).truncatable(),
            ]
        };
        let rows = [vec![styled(DIM, "input"), styled(DIM, "your output")]]
            .into_iter()
            .chain(found.tiniest.iter().map(row))
            .collect();
        page.table("  ", rows);
    }
    for &(check, tried) in
        found.checks.iter().filter(|(check, _)| found.contradiction.as_ref().is_none_or(|it| it.check != *check))
    {
        let ways = match check {
            Check::CasesAlone => "Cases give the same answers together and alone",
            Check::WithoutOptimisation => "The answers are the same without optimisation",
        };
        page.line([plain(format!("{ways}, on {}.", count(tried, "input")))]);
    }
    match &found.contradiction {
        Some(found) => contradiction(page, found),
        None => page.line([plain(format!(
            "To compare answers, write a brute force: `{brute_command}` starts one that reads the input."
        ))]),
    }
}

fn contradiction(page: &mut Page, Contradiction { check, usual, other_output, warnings }: &Contradiction) {
    let (heading, names, cause) = match check {
        Check::CasesAlone => {
            ("These cases get other answers together than alone", ["together", "alone"], LEFTOVER_STATE)
        }
        Check::WithoutOptimisation => (
            "The answer depends on optimisation",
            ["with", "without"],
            "look for a variable that is never set, a function that does not return its value, or an overflow",
        ),
    };
    page.line([styled(RED.bold(), heading)]);
    labelled_text(page, "input", &usual.input, INPUT_LINES, None);
    labelled_text(page, names[0], &usual.output, OUTPUT_LINES, None);
    labelled_text(page, names[1], other_output, OUTPUT_LINES, None);
    page.detail("hint", CYAN, cause);
    warnings.iter().for_each(|warning| page.line([styled(YELLOW, warning)]));
}
