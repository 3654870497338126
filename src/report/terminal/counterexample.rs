//! Shows the outcome of a search for a counterexample, which is an input on which a submission fails. The search
//! shrinks the input that it first finds (the original) to a smaller one that still fails.

use super::details::{fits, labelled_text};
use super::diff::diff;
use super::failure::trailing_details;
use super::growth::growth;
use super::page::{BOLD, DIM, GREEN, PLAIN, Page, YELLOW, label, plain, styled, verdict};
use crate::base::Size;
use crate::base::files::display_path;
use crate::base::text::{count, escape, list};
use crate::base::units::{show_limit, show_time};
use crate::model::{Counterexample, Doubts, Limits, Verdict};
use crate::search::formats::InferredInput;
use crate::search::results::{CostlyInput, StressResult, UsualAnswer};

const INPUT_LINES: usize = 20;
const OUTPUT_LINES: usize = 8;
const ORIGINAL_LINES: usize = 8;
const EXPLANATION_LINES: usize = 40;
const MAX_SENTENCES: usize = 8;

/// Shows only what `why` goes on from. The format is shown where the input is in doubt.
pub fn stress_summary(page: &mut Page, result: &StressResult) {
    let is_confirmed = result.counterexample.as_ref().is_some_and(|found| found.validity.doubts().is_none());
    result.inferred.iter().filter(|_| !is_confirmed).for_each(|inferred| inferred_format(page, inferred));
    match &result.counterexample {
        Some(found) => counterexample(page, found),
        None if result.lacks_a_reference => {
            page.line([
                styled(GREEN.bold(), "No crash and no exceeded limit"),
                plain(format!(" in {}", count(result.rounds, "round"))),
            ]);
        }
        None => clean_search(page, result),
    }
    result.growth.iter().for_each(|measured| growth(page, measured));
    if result.counterexample.is_some() && !result.failed_a_test {
        page.detail("found", PLAIN, format!("with --seed {}", result.seed));
    }
    result.saved.iter().for_each(|file| page.detail("saved", PLAIN, display_path(file)));
}

/// `repeat` is the command that runs the same search again, and `why` the one that looks for the faulty line.
pub fn stress_result(page: &mut Page, result: &StressResult, repeat: &str, why: Option<&str>) {
    if let Some(inferred) = &result.inferred {
        inferred_format(page, inferred);
    }
    let Some(found) = &result.counterexample else { return clean_search(page, result) };
    counterexample(page, found);
    result.warnings.iter().for_each(|warning| page.line([styled(YELLOW, warning)]));
    result.growth.iter().for_each(|measured| growth(page, measured));
    if result.is_near_a_limit() {
        let caution = "this is near the limit, and the judge's machine differs; raise -t to look past it";
        page.detail("caution", YELLOW, caution);
    }
    if let Some(input) = &result.earlier_timeout {
        page.detail("also", YELLOW, format!("it runs out of time on {}, in {}", input.size, display_path(&input.file)));
    }
    if let Some(time) = result.time_with_pypy {
        let advice = "submit it as PyPy, and search with -l pypy";
        page.detail("PyPy", PLAIN, format!("passes the slow input in {}: {advice}", show_time(time)));
    }
    if let Some(file) = &result.saved {
        page.detail("saved", PLAIN, display_path(file));
    }
    let name = &found.failure.result.name;
    if result.failed_a_test {
        page.detail("found", PLAIN, format!("on the test {name}"));
    } else if result.rounds == 0 {
        page.detail("found", PLAIN, format!("on {name}, which is in {}", display_path(&found.files[0])));
    } else {
        let how = match result.origin.shaped() {
            Some(shaped) => format!("the shape {}", shaped.shape),
            None => format!("seed {}", result.seed),
        };
        page.detail("found", PLAIN, format!("on {name}, with {how}"));
        page.detail("rerun", PLAIN, repeat);
    }
    page.labelled_in_full("next", why.unwrap_or_default());
    explanation(page, found);
}

/// Shows what a search that found nothing has covered, and how close the submission came to its limits.
fn clean_search(page: &mut Page, result: &StressResult) {
    let rounds = format!("{} in {}, seed {}", count(result.rounds, "round"), show_time(result.time), result.seed);
    let (outcome, verb) = if result.lacks_a_reference && !result.has_checked_outputs {
        ("No crash and no exceeded limit", "ran")
    } else {
        ("No counterexample", "compared")
    };
    let style = if result.has_hardly_run { YELLOW } else { GREEN };
    page.line([styled(style.bold(), outcome), plain(format!(" · {rounds} · {verb} up to {}", result.largest))]);
    let mut show = |name: &str, input: &CostlyInput, used: String, limit: String| {
        let kind = input.shaped.as_ref().map_or("a random input".to_owned(), |it| format!("the shape {}", it.shape));
        page.detail(name, PLAIN, format!("{used} of {limit}, on {kind}"));
        page.detail("", DIM, format!("{}, in {}", input.size, display_path(&input.file)));
    };
    let Limits { time, memory, .. } = result.limits;
    if let Some(input) = &result.slowest {
        show("slowest", input, show_time(input.usage.cpu), show_limit(time));
    }
    if let Some(input) = &result.most_memory {
        show("memory", input, input.usage.memory.to_string(), memory.to_string());
    }
    let mut caution = |text: &str| page.line([styled(YELLOW, text)]);
    if result.has_hardly_run {
        caution(&format!(
            "This search hardly ran, so it shows little. {}",
            match (result.skipped, &result.inferred) {
                (0, None) => "Give it more time with --for.".to_owned(),
                (0, Some(_)) =>
                    "If the problem has more inputs, check the format above, or give it more time with --for."
                        .to_owned(),
                (skipped, _) =>
                    format!("It skipped {} as invalid, so check how the inputs are made.", count(skipped, "input")),
            }
        ));
    }
    if result.lacks_a_reference && result.has_checked_outputs {
        caution(
            "The checker got each output as its own answer, so it could not tell whether a better one exists. \
             For that, pass a solution that you trust with --against FILE.",
        );
    } else if result.lacks_a_reference {
        caution(
            "Answers were not compared. To look for wrong ones, pass a solution that you trust with --against FILE.",
        );
    } else if result.uncompared > 0 {
        let larger = count(result.uncompared, "larger input");
        caution(&format!("The reference could not answer {larger}, so only crashes and limits were checked there."));
    }
    if let Some(UsualAnswer { line, share }) = &result.usual_answer {
        caution(&format!(
            "The answer was `{line}` in {:.0}% of the cases, so the others were barely tested. A generator or --where can \
             aim for them.",
            (100.0 * share + 1e-6).floor()
        ));
    }
    if result.is_near_a_limit() {
        caution("This is close to a limit, and the judge's machine differs from yours.");
    }
    if result.inferred.as_ref().is_some_and(|inferred| inferred.table.has_a_guessed_upper_bound()) {
        caution(
            "Only the guessed ranges were tried, and an overflow or a timeout may need more. Pass --statement \
             FILE, or widen a range with a flag such as --where 'N <= 10^9'.",
        );
    }
    if result.stayed_small && !result.has_hardly_run {
        caution(
            "The search ended before it reached full size: give it more time with --for, or more rounds with --rounds.",
        );
    }
}

fn inferred_format(page: &mut Page, InferredInput { table, sources, .. }: &InferredInput) {
    page.line([styled(BOLD, "Inferred input format"), styled(DIM, format!(" (from {})", list(sources)))]);
    page.labelled("format", table.format.lines());
    for (name, is_guess) in [("known", false), ("guessed", true)] {
        let mut lines: Vec<String> = Vec::new();
        for constraint in table.constraints.iter().filter(|constraint| constraint.is_guess == is_guess) {
            let added_width = label("").width() + 3 + constraint.text().len();
            match lines.last_mut().filter(|line| line.len() + added_width <= page.width) {
                Some(line) => *line += &format!(" · {}", constraint.text()),
                None => lines.push(constraint.text().to_owned()),
            }
        }
        page.labelled(name, lines);
    }
}

pub fn counterexample(page: &mut Page, found: &Counterexample) {
    let (failure, result) = (&found.failure, &found.failure.result);
    let [shrunk_file, original_file] = &found.files;
    let mut remarks = vec![found.sizes.clone()];
    if failure.input != found.original {
        remarks.push(format!("shrunk from {}", Size(found.original.len() as u64)));
    }
    if found.is_cut_short {
        remarks.push("shrinking was cut short".to_owned());
    }
    remarks.retain(|remark| !remark.is_empty());
    let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
    let is_confirmed = found.validity.doubts().is_none();
    page.line([
        styled(BOLD, if is_confirmed { "Counterexample" } else { "Unconfirmed counterexample" }),
        styled(DIM, remarks),
    ]);
    let outcome = match result.verdict {
        _ if is_confirmed => verdict(result.verdict),
        Verdict::Re => styled(YELLOW, "The program crashes"),
        Verdict::Tle | Verdict::Mle | Verdict::Ole => styled(YELLOW, "The program exceeds a limit"),
        _ if failure.expected.is_none() => styled(YELLOW, "The output is rejected"),
        _ => styled(YELLOW, "The two programs disagree"),
    };
    page.line([outcome, plain(": "), plain(result.message.lines().next().unwrap_or_default())]);
    page.labelled("", result.message.lines().skip(1).take(3));
    labelled_text(page, "input", &failure.input, INPUT_LINES, Some(shrunk_file));

    let evidence = result.evidence.as_deref();
    let is_short = |output: &[u8]| fits(page, output, OUTPUT_LINES);
    let both_are_short = is_short(&failure.output) && failure.expected.as_deref().is_none_or(is_short);
    // Short outputs are shown whole, unless they differ only in white space, which the diff makes visible.
    match evidence.and_then(|evidence| evidence.difference.as_ref()) {
        Some(difference) if difference.layout_only || !both_are_short => diff(page, difference),
        _ => {
            if let Some(expected) = &failure.expected {
                labelled_text(page, "expected", expected, OUTPUT_LINES, None);
            }
            if evidence.is_none_or(|evidence| evidence.dialogue.is_empty()) {
                labelled_text(page, "got", &failure.output, OUTPUT_LINES, None);
            }
        }
    }
    if let Some(evidence) = evidence {
        trailing_details(page, evidence, 5);
    }
    if failure.is_sanitized && result.verdict == Verdict::Re {
        page.detail(
            "note",
            PLAIN,
            "this was built with sanitizers; to see it again, --save it and use `grader test --sanitize`",
        );
    }
    if failure.needs_pypy {
        page.detail("note", PLAIN, "this ran with PyPy, since CPython was too slow");
    }
    if found.is_flaky {
        page.detail("caution", YELLOW, "it passed this when run again: look for uninitialised memory or randomness");
    }
    let Some(doubts) = found.validity.doubts() else { return };
    what_to_check(page, doubts);
    if !found.is_from_inferred_format {
        page.detail("", PLAIN, format!("Before it was shrunk, the input was valid, and got {}.", result.verdict));
        labelled_text(page, "original", &found.original, ORIGINAL_LINES, Some(original_file));
    }
}

fn what_to_check(page: &mut Page, doubts: &Doubts) {
    let mut name = "check";
    let mut say = |style, text: String| page.detail(std::mem::take(&mut name), style, text);
    if !doubts.has_a_statement {
        return say(
            YELLOW,
            "There was no statement, so check that the problem allows this input, or pass --statement FILE.".to_owned(),
        );
    } else if !doubts.unread.is_empty() {
        say(YELLOW, "Does the input meet this part of the statement, which was not read?".to_owned());
        doubts.unread.iter().take(MAX_SENTENCES).for_each(|sentence| say(PLAIN, format!("> {}", escape(sentence))));
    }
    if doubts.unread.len() > MAX_SENTENCES {
        say(DIM, format!("… and {} more, which `grader infer` lists", doubts.unread.len() - MAX_SENTENCES));
    }
    if !doubts.guessed.is_empty() {
        say(YELLOW, format!("No range or alphabet for {} was found in the statement.", list(&doubts.guessed)));
    }
    if doubts.has_another_layout {
        say(YELLOW, "The statement may lay out the input in another way.".to_owned());
    }
    if let Some(fault) = &doubts.broken_guess {
        say(YELLOW, format!("The input breaks a guessed constraint: {}.", escape(fault)));
    }
}

/// Shows the problem's explanation of the right answer to the counterexample, if there is one.
pub fn explanation(page: &mut Page, found: &Counterexample) {
    if let Some(explanation) = &found.explanation {
        page.blank();
        explanation.lines().take(EXPLANATION_LINES).for_each(|line| page.clipped([plain(line)]));
        if explanation.lines().count() > EXPLANATION_LINES {
            page.line([styled(DIM, "… `grader explain` shows the rest")]);
        }
    }
}
