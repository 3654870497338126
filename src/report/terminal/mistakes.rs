//! Shows what an audit has found out about a class.

use super::page::{BOLD, DIM, GREEN, Page, RED, YELLOW, plain, styled, verdict};
use crate::base::text::{self, clip, count};
use crate::model::{AuditedProblem, ClassFindings, Mistake, Verdict, WrongRun};

const MISTAKES_SHOWN: usize = 8;
const NAMES_SHOWN: usize = 12;
const CELL_WIDTH: usize = 18;

/// The groups are shown only by the run that has found them. Later runs have them in the report.
pub fn class_findings(page: &mut Page, ClassFindings { mistakes, audited }: &ClassFindings, totals_only: bool) {
    if audited.is_empty() {
        return;
    }
    page.blank();
    if !mistakes.is_empty() && !totals_only {
        let heading = ["mistake", "problem", "students", "input", "expected", "got", "suspect line"];
        let rows = [heading.map(|title| styled(DIM, title)).into()].into_iter();
        page.table("", rows.chain(mistakes.iter().take(MISTAKES_SHOWN).map(row)).collect());
        if let more @ 1.. = mistakes.len().saturating_sub(MISTAKES_SHOWN) {
            page.line([styled(DIM, format!("… and {more} more in the report"))]);
        }
        page.blank();
    }
    audited.iter().for_each(|problem| audited_problem(page, problem));
    let mut tests = audited.iter().flat_map(|problem| &problem.tests);
    match tests.next().map(|test| test.saved.is_some()) {
        Some(true) => page.line([plain("No grade was changed by that. The next run judges the new tests.")]),
        Some(false) => page.line([plain("No grade was changed by that. To add the tests, pass --audit --save.")]),
        None => {}
    }
    page.blank();
}

fn joined(text: &str) -> String {
    let line = text.lines().map(str::trim_end).collect::<Vec<_>>().join(" / ");
    if line.is_empty() { "(nothing)".to_owned() } else { line }
}

fn on_one_line(text: &str) -> String {
    clip(&joined(text), CELL_WIDTH)
}

/// Long outputs often start alike, and would then look the same in their cells.
fn from_their_difference(expected: &str, output: &str) -> [String; 2] {
    let lines = [expected, output].map(joined);
    let alike = lines[0].chars().zip(lines[1].chars()).take_while(|(a, b)| a == b).count();
    let skipped = if alike + 4 < CELL_WIDTH { 0 } else { alike - CELL_WIDTH / 2 };
    let mark = "…".repeat(skipped.min(1));
    lines.map(|line| clip(&String::from_iter(mark.chars().chain(line.chars().skip(skipped))), CELL_WIDTH))
}

fn row(Mistake { number, problem, students, run, confirmed, file, suspects, .. }: &Mistake) -> Vec<super::page::Span> {
    let suspect = suspects.iter().flatten().next().map(|it| format!("{file}:{}: {}", it.line, it.source));
    let [expected, output] = from_their_difference(&run.expected, if has_an_output(run) { &run.output } else { "" });
    vec![
        styled(BOLD, number.to_string()).right(),
        plain(problem),
        plain(students.len().to_string()).right(),
        plain(on_one_line(&run.input) + if *confirmed { "" } else { " (?)" }),
        plain(expected),
        if has_an_output(run) { plain(output) } else { verdict(run.verdict) },
        plain(suspect.unwrap_or_default()).truncatable(),
    ]
}

fn has_an_output(run: &WrongRun) -> bool {
    matches!(run.verdict, Verdict::Wa | Verdict::Pe | Verdict::Pa)
}

fn names(students: &[String]) -> String {
    let more = students.len().checked_sub(NAMES_SHOWN + 1).map(|more| format!("and {} more", more + 1));
    text::list(students.iter().take(NAMES_SHOWN).chain(&more))
}

fn audited_problem(
    page: &mut Page,
    AuditedProblem { problem, accepted, inputs, wrong, unconfirmed, tests }: &AuditedProblem,
) {
    let title = styled(BOLD, format!("{problem}: "));
    if !wrong.is_empty() {
        let (are, them) = if wrong.len() == 1 { ("is", "it") } else { ("are", "them") };
        let these = if tests.len() == 1 { "this test".to_owned() } else { format!("these {} tests", tests.len()) };
        let finding = format!("{} {are} wrong", count(wrong.len(), "accepted program"));
        page.line([title, styled(RED.bold(), finding), plain(format!("; {these} would catch {them}"))]);
    } else if *inputs == 0 {
        page.line([title, styled(YELLOW, "no new input could be made, so nothing was checked")]);
    } else if *accepted == 0 {
        page.line([title, plain("no program is accepted")]);
    } else if !unconfirmed.is_empty() {
        let finding = format!("{} of {} may be wrong", unconfirmed.len(), count(*accepted, "accepted program"));
        page.line([title, styled(YELLOW.bold(), finding)]);
    } else {
        let finding = format!("no mistake was found in {}", count(*accepted, "accepted program"));
        page.line([title, styled(GREEN, finding), plain(format!(", with {}", count(*inputs, "new input")))]);
    }
    for test in tests {
        let saved = test.saved.as_ref().map(|file| format!(", saved as {file},")).unwrap_or_default();
        page.line([
            plain("  "),
            styled(BOLD, on_one_line(&test.input)),
            plain(format!("{saved} catches {}", names(&test.students))),
        ]);
    }
    if !unconfirmed.is_empty() {
        let doubt = "  These differ from the reference only on inputs that the problem may not allow (?): ";
        page.line([styled(YELLOW, doubt), plain(names(unconfirmed))]);
        page.line([plain(
            "  To settle that, declare an [input] table in problem.toml; `grader infer --save` starts one.",
        )]);
    }
}

pub fn wrong_run(page: &mut Page, run: &WrongRun) {
    let or_nothing = |text: &str| if text.trim().is_empty() { "(nothing)".to_owned() } else { text.to_owned() };
    page.labelled_in_full("input", &or_nothing(&run.input));
    page.labelled_in_full("expected", &run.expected);
    page.labelled_in_full("got", &or_nothing(if has_an_output(run) { &run.output } else { &run.message }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_outputs_are_shown_where_they_differ() {
        assert_eq!(from_their_difference("1\n2\n", ""), ["1 / 2", "(nothing)"]);
        assert_eq!(
            from_their_difference("The largest number is 12", "The largest number is 0"),
            ["…umber is 12", "…umber is 0"]
        );
    }
}
