//! Shows a class's grades as a table, with a row for each student and a column for each problem.

use super::gradebook::{GradeChange, Gradebook, GradebookRow, Mark};
use crate::base::text::count;
use crate::base::units::show_score;
use crate::model::{Status, Verdict};
use crate::report::terminal::page::{BOLD, CYAN, DIM, Page, Span, YELLOW, plain, styled, verdict_style};

pub fn gradebook(page: &mut Page, book: &Gradebook, totals_only: bool) {
    if !totals_only {
        let titles = book.problems.iter().map(String::as_str).chain(["total"]).map(|title| styled(DIM, title).right());
        let row = |row: &GradebookRow| {
            let total =
                row.total().map_or(styled(verdict_style(Verdict::Je), "?"), |total| styled(BOLD, show_score(total)));
            [plain(&row.name)].into_iter().chain(row.marks.iter().map(cell).chain([total]).map(Span::right)).collect()
        };
        let heading = [styled(DIM, "student")].into_iter().chain(titles).collect();
        page.table("", [heading].into_iter().chain(book.students.iter().map(row)).collect());
        page.blank();
    }
    let marks = || book.students.iter().flat_map(|row| &row.marks);
    let statuses = [Status::Graded, Status::Missing, Status::Ambiguous, Status::Unreadable, Status::Unjudged];
    let tally = statuses.into_iter().filter_map(|status| {
        let number = marks().filter(|mark| mark.status == status).count();
        (number > 0).then(|| format!("{number} {}", status.word()))
    });
    let (students, problems) = (count(book.students.len(), "student"), count(book.problems.len(), "problem"));
    let tally = tally.collect::<Vec<_>>().join(", ");
    let late = match marks().filter(|mark| mark.is_late).count() {
        0 => String::new(),
        number => format!(" {number} came late."),
    };
    page.line([plain(format!("{students}, {problems}. Submissions: {tally}.{late}"))]);
    if let number @ 1.. = book.students.iter().filter(|row| row.needs_a_decision()).count() {
        let notice =
            format!("Your decision is needed for {}, listed above and in the report.", count(number, "student"));
        page.line([styled(YELLOW.bold(), notice)]);
    }
}

pub fn grade_changes(page: &mut Page, changes: &[GradeChange]) {
    if changes.is_empty() {
        return page.line([plain("No grade has changed since the last run.")]);
    }
    page.line([plain("These grades have changed since the last run:")]);
    let score = |score: Option<f64>| plain(score.map_or("no score".to_owned(), show_score)).right();
    let row =
        |it: &GradeChange| vec![plain(&it.student), plain(&it.problem), score(it.before), plain("→"), score(it.after)];
    page.table("  ", changes.iter().map(row).collect());
}

fn cell(mark: &Mark) -> Span {
    match (mark.status, mark.score) {
        (_, Some(score)) if mark.has_points_by_hand => styled(CYAN, format!("by hand {:>3}", show_score(score))),
        (Status::Graded, Some(score)) => {
            let late = if mark.is_late { "late " } else { "" };
            styled(verdict_style(mark.verdict), format!("{late}{} {:>3}", mark.verdict, show_score(score)))
        }
        (Status::Missing, _) if !mark.needs_a_decision => styled(DIM, mark.status.word()),
        (Status::Unjudged, _) => styled(verdict_style(Verdict::Je), mark.status.word()),
        _ => styled(YELLOW, mark.status.word()),
    }
}
