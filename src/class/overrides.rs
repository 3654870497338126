//! Reads the file of `grader class --overrides`, in which a teacher sets points, adds comments and chooses files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::audit::{NumberedGroup, Record, hash_of_program};
use super::directory::Directory;
use super::sheet::{Row, Sheet, column_of, letters_and_digits, number_in};
use super::student::{HandedIn, Student};
use super::upload::Upload;
use crate::base::units::show_score;
use crate::base::{Diagnostic, Diagnostics, Result, files, text};
use crate::model::{HandChange, Problem, Program, StudentSource};

/// The name of the one, and the id of the other.
type StudentAndProblem = (String, String);

#[derive(Default)]
pub struct HandChanges {
    pub all: BTreeMap<StudentAndProblem, HandChange>,
    /// For the members of an outdated group, what is left without its row.
    pub if_accepted: BTreeMap<StudentAndProblem, Option<HandChange>>,
}

const STUDENT: &[&str] = &["student", "name", "id"];
const MISTAKE: &[&str] = &["mistake", "mistakes"];
const COLUMNS: [&[&str]; 6] =
    [STUDENT, MISTAKE, &["problem"], &["points", "score", "grade"], &["comment", "comments"], &["file"]];
const HEADER_HELP: &str = "the header has `student` or `mistake`, `problem`, and any of `points`, `comment` and `file`";

/// Reads the changes, and replaces the students' submissions by the files that it names.
pub fn apply(
    file: &Path,
    students: &mut [Student],
    directory: &Directory<'_>,
    problems: &[&Problem],
    record: &Record,
    diagnostics: &Diagnostics,
) -> Result<HandChanges> {
    if !file.exists() {
        let help = "give it with --overrides FILE, or go on without: --forget overrides";
        return Err(Diagnostic::error("there is no such table of overrides").in_file(file).help(help).into());
    }
    let sheet =
        Sheet::read(file, |rows| [STUDENT, MISTAKE].iter().any(|titles| column_of(&rows[0].cells, titles).is_some()))?;
    let mut columns = COLUMNS.map(|titles| column_of(&sheet.header, titles));
    columns[0] = column_of(&sheet.header, &["student"]).or(columns[0]);
    if columns[..2] == [None; 2] || columns[3..].iter().all(Option::is_none) {
        let error = Diagnostic::error("this file lacks the header of a table of overrides");
        return Err(error.in_file(file).help(HEADER_HELP).into());
    }
    // A row with too many cells usually has a comma in a name or a number, which has moved its other cells.
    let is_too_long = |row: &&Row| {
        row.cells.iter().zip(&sheet.header).any(|(cell, title)| title.is_empty() && !cell.trim().is_empty())
    };
    if let Some(row) = sheet.rows.iter().find(is_too_long) {
        let error = sheet.error_in(row, "this row has more cells than the header".to_owned());
        return Err(error.help("put double quotes around a cell that holds a comma").into());
    }
    for (_, title) in sheet.header.iter().enumerate().filter(|(at, _)| !columns.contains(&Some(*at))) {
        diagnostics
            .push(Diagnostic::warning(format!("the column `{title}` is not used")).in_file(file).help(HEADER_HELP));
    }
    let (mut changes, mut for_groups) = (BTreeMap::<StudentAndProblem, HandChange>::new(), Vec::new());
    for row in &sheet.rows {
        let [student, mistake, problem, points, comment, source] =
            columns.map(|column| column.map(|at| row.cells[at].trim()).filter(|cell| !cell.is_empty()));
        if [points, comment, source] == [None; 3] {
            continue;
        }
        let fail = |message: String| sheet.error_in(row, message);
        let group = mistake.map(|number| find_group(number, problem, problems, record)).transpose().map_err(fail)?;
        let (positions, problem) = match group {
            Some(_) if student.or(source).is_some() => {
                let error = fail("a row for a `mistake` cannot name a student or a file too".to_owned());
                return Err(error.help("give the student a row of their own, which then comes first").into());
            }
            Some((problem, _)) => (Vec::new(), problem),
            None => (
                directory.find(student.unwrap_or_default()).map_err(fail)?,
                find_problem(problem, problems).map_err(fail)?,
            ),
        };
        let points = points.map(|text| number_in(text).filter(|points| (0.0..=1e9).contains(points)).ok_or(text));
        let points =
            points.transpose().map_err(|text| fail(format!("`{text}` is not a number of points from 0 up")))?;
        if let Some(points) = points.filter(|&points| points > problems[problem].max_score()) {
            let most = show_score(problems[problem].max_score());
            diagnostics
                .push(fail(format!("{} is more than the problem's {most} points", show_score(points))).into_warning());
        }
        for_groups.extend(group.map(|(_, group)| (row, problem, group, points, comment)));
        for position in positions {
            let student = &mut students[position];
            let chosen = source.map(|name| find_file(name, student, files::parent(file))).transpose().map_err(fail)?;
            let change = changes.entry((student.name.clone(), problems[problem].id.clone())).or_default();
            let source = chosen.as_ref().map(|chosen| chosen.program.name());
            if differs(&change.points, &points) || differs(&change.file, &source) {
                let error = fail("an earlier row says otherwise for this student and problem".to_owned());
                return Err(error.help("keep one of them; if a team's members differ, give each a row").into());
            }
            add_comment(change, comment);
            (change.points, change.file) = (points.or(change.points), source.or(change.file.take()));
            if let Some(mut chosen) = chosen {
                // An editor may have saved `sum.py` as `sum.py.txt`.
                let (profile, path) = (&problems[problem].run.profile, chosen.program.path().unwrap_or(file));
                let inner =
                    profile.language_of(&path.with_extension("")).filter(|_| profile.language_of(path).is_none());
                chosen.program.language = inner.map(|language| language.name.clone());
                student.work[problem] = Ok(chosen);
            }
        }
    }
    // A student's own row may have chosen another program, and its points count before a group's.
    let has_own_points: HashSet<_> =
        changes.iter().filter(|(_, it)| it.points.is_some()).map(|(key, _)| key.clone()).collect();
    let (mut hashes, mut if_accepted) = (HashMap::new(), BTreeMap::new());
    for_groups.sort_by_key(|(_, _, group, ..)| group.is_outdated);
    for (row, problem, NumberedGroup { programs, is_outdated, .. }, points, comment) in for_groups {
        for student in &*students {
            let Ok(HandedIn { program, .. }) = &student.work[problem] else { continue };
            let key = (student.name.clone(), problems[problem].id.clone());
            if programs
                .contains(hashes.entry(key.clone()).or_insert_with(|| hash_of_program(program, problems[problem])))
            {
                let points = points.filter(|_| !has_own_points.contains(&key));
                if is_outdated {
                    if_accepted.entry(key.clone()).or_insert_with(|| changes.get(&key).cloned());
                }
                let change = changes.entry(key).or_default();
                if differs(&change.points, &points) {
                    let error = sheet.error_in(row, format!("an earlier row gives {} other points", student.name));
                    return Err(error.help("keep one of them, or give that student a row of their own").into());
                }
                change.points = points.or(change.points);
                add_comment(change, comment);
            }
        }
    }
    Ok(HandChanges { all: changes, if_accepted })
}

fn add_comment(change: &mut HandChange, comment: Option<&str>) {
    let comments: Vec<&str> = change.comment.as_deref().into_iter().chain(comment).collect();
    change.comment = (!comments.is_empty()).then(|| comments.join("\n"));
}

/// Returns the index of the group's problem, and the group. The number may be written as `3`, `#3` or `Mistake 3`.
fn find_group<'r>(
    written: &str,
    problem: Option<&str>,
    problems: &[&Problem],
    record: &'r Record,
) -> Result<(usize, NumberedGroup<'r>), String> {
    let number = number_in(written.to_lowercase().trim_start_matches("mistake").trim_start_matches([' ', '#']));
    let group = number.filter(|it| it.fract() == 0.0).and_then(|number| record.group(number as usize));
    let group = group.ok_or_else(|| format!("no audit in this output folder has found a mistake `{written}`"))?;
    let id = group.problem;
    let own = find_problem(Some(id), problems)?;
    match problem.map(|name| find_problem(Some(name), problems)).transpose()? {
        Some(named) if named != own => Err(format!("mistake {written} is in {id}, and not in {}", problems[named].id)),
        _ => Ok((own, group)),
    }
}

fn differs<T: PartialEq>(earlier: &Option<T>, later: &Option<T>) -> bool {
    earlier.is_some() && later.is_some() && earlier != later
}

fn find_problem(wanted: Option<&str>, problems: &[&Problem]) -> Result<usize, String> {
    let ids = || text::list(problems.iter().map(|problem| &problem.id));
    let wanted = match wanted {
        Some(wanted) => wanted,
        None if problems.len() == 1 => return Ok(0),
        None => return Err(format!("this row must name one of the problems: {}", ids())),
    };
    let is_called = |problem: &&Problem| {
        let mut names = problem.about.aliases.iter().chain([&problem.id, &problem.about.title]);
        names.any(|name| letters_and_digits(name) == letters_and_digits(wanted))
    };
    (problems.iter().position(|problem| problem.id == wanted).or_else(|| problems.iter().position(is_called)))
        .ok_or_else(|| format!("there is no problem `{wanted}`: the problems are {}", ids()))
}

/// Finds the student's file whose name ends in `wanted`. Failing that, `wanted` is a path that starts from `folder`, as
/// for a file that came by mail.
fn find_file(wanted: &str, student: &Student, folder: &Path) -> Result<HandedIn, String> {
    let ending = text::fold(&wanted.replace('\\', "/"));
    let all: Vec<&HandedIn> = student.files.iter().collect();
    let ending_after = |separator: &str| -> Vec<&HandedIn> {
        let ending = format!("{separator}{ending}");
        let has_ending = |file: &&HandedIn| format!("/{}", text::fold(&file.program.name())).ends_with(&ending);
        student.files.iter().filter(has_ending).collect()
    };
    // Course sites put `_` or a space before the name that the student gave.
    let mut found = ["/", "_", " "].into_iter().map(ending_after).find(|found| !found.is_empty()).unwrap_or_default();
    // `ann/sum.py` is the only way to name that file if there is also `ann/old/sum.py`, so `sum.py` means it too.
    let depth = |file: &&HandedIn| file.program.name().matches('/').count();
    let least_depth = found.iter().map(depth).min();
    found.retain(|file| Some(depth(file)) == least_depth);
    let names = |files: &[&HandedIn]| text::list(files.iter().map(|file| file.program.name()));
    match (&found[..], files::find_ignoring_case(folder, wanted).filter(|path| path.is_file())) {
        ([only], _) => Ok((*only).clone()),
        ([], Some(path)) => {
            let is_same = |file: &&HandedIn| file.program.path().is_some_and(|own| files::is_same_place(own, &path));
            let student_source = Some(StudentSource { name: files::name_of(&path), within: path.clone() });
            let elsewhere =
                HandedIn { program: Program { student_source, ..Program::file(&path) }, upload: Upload::default() };
            Ok(student.files.iter().find(is_same).cloned().unwrap_or(elsewhere))
        }
        ([], None) if student.files.is_empty() => Err(format!("there is no file `{wanted}` beside this table")),
        ([], None) => Err(format!("{} has no file `{wanted}`, only {}", student.name, names(&all))),
        (several, _) => Err(format!("`{wanted}` could be any of {}", names(several))),
    }
}
