//! Finds the students and the assignments in each course site's gradebook.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Person;
use crate::class::sheet::{Row, column_of, letters_and_digits, number_in};
use crate::model::Site;

#[derive(Default)]
pub struct Layout {
    pub site: Option<Site>,
    pub people: Vec<Person>,
    pub columns: Vec<GradeColumn>,
    /// The columns that go back to the site before the assignment's, and after it.
    pub before: Vec<ImportColumn>,
    pub after: Vec<ImportColumn>,
    pub points_row: Option<usize>,
    /// The columns that may hold the name of a person's team.
    pub team_columns: Vec<usize>,
    pub has_github_names: bool,
}

pub struct ImportColumn {
    pub title: String,
    /// The index in the roster. `None` for a column that the importer needs and the roster has lost.
    pub source: Option<usize>,
    /// Whether the site finds the student by it.
    pub is_a_key: bool,
}

#[derive(Clone)]
pub struct GradeColumn {
    pub index: usize,
    /// The assignment's title, without what the site adds to it.
    pub title: String,
    /// The site's number for the assignment. It may be empty.
    pub id: String,
    pub maximum: Option<f64>,
}

impl GradeColumn {
    pub fn new(index: usize, title: &str, maximum: Option<f64>) -> Self {
        Self { index, title: title.to_owned(), id: String::new(), maximum }
    }
}

/// The Korean titles mean "name", "full name" and "student number".
const NAME_TITLES: [&[&str]; 3] = [
    &["name", "fullname", "student", "studentname", "students", "names", "이름", "성명"],
    &["firstname", "givenname", "first"],
    &["lastname", "surname", "familyname", "last"],
];
const ID_TITLES: [&[&str]; 7] = [
    &["githubusername"],
    &["id", "orgdefinedid"],
    &["studentid", "studentnumber", "idnumber", "sid", "학번"],
    &["sisuserid"],
    &["username", "login", "sisloginid", "user", "userid"],
    &["email", "emailaddress", "mail"],
    &["integrationid"],
];

/// The heading of an assignment's column in Canvas, Blackboard and Brightspace.
static HEADINGS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"^(?<title>.*) \((?<id>\d+)\)$",
        r"^(?<title>.*?) ?(?:\[[^\[:]*: ?(?<maximum>[\d.,]+)?[^\[]*\])? ?\|(?<id>\d+)$",
        r"^(?<title>.*) Points Grade(?: <.*?(?:MaxPoints:(?<maximum>[\d.,]+).*)?>)?$",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

static TIME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d{4}.*\d[:.h]\d\d").expect("the pattern is valid"));

/// Returns `None` if `header` is not the header of a roster.
pub fn recognise(header: &[String], rows: &[Row]) -> Option<Layout> {
    canvas(header, rows)
        .or_else(|| blackboard(header, rows))
        .or_else(|| brightspace(header, rows))
        .or_else(|| github_classroom(header, rows))
        .or_else(|| moodle(header, rows))
        .or_else(|| plain_list(header, rows))
}

fn canvas(header: &[String], rows: &[Row]) -> Option<Layout> {
    let has_canvas_ids = column_of(header, &["sisuserid", "sisloginid"]).is_some();
    let id = column_of(header, &["id"]).filter(|&id| id <= 2 || has_canvas_ids)?;
    let mut columns = columns_matching(header, &HEADINGS[0]);
    if columns.is_empty() && !has_canvas_ids {
        return None;
    }
    // The rows without an id are about the assignments, and one of them has the points possible.
    let about_assignments = || rows.iter().filter(|row| cell(row, id).is_empty());
    for column in &mut columns {
        column.maximum = about_assignments().find_map(|row| number_in(cell(row, column.index))).filter(|&it| it > 0.0);
    }
    let names = column_of(header, &["student"]).map_or_else(|| (0..id).collect(), |at| vec![at]);
    let mut people = people_in(rows, &names, &columns_of(header, &ID_TITLES));
    people.retain(|person| !person.ids[0].is_empty() && person.name != "Student, Test");
    // The importer knows these columns by their order, and refuses a file without `Section`.
    let column =
        |title: &str, source: Option<usize>| ImportColumn { title: title.to_owned(), source, is_a_key: title == "ID" };
    let titled = |title: &str| column(title, column_of(header, &[&letters_and_digits(title)]));
    let mut before = match names[..] {
        [last, first] => vec![column("LastName", Some(last)), column("FirstName", Some(first))],
        _ => vec![column("Student", names.first().copied())],
    };
    before.push(column("ID", Some(id)));
    let [user, login, integration, root] =
        ["SIS User ID", "SIS Login ID", "Integration ID", "Root Account"].map(titled);
    match (user.source, login.source) {
        (Some(_), Some(_)) => {
            before.extend([user, login, integration, root].into_iter().filter(|it| it.source.is_some()))
        }
        (None, Some(_)) => before.push(login),
        (_, None) => {}
    }
    before.push(titled("Section"));
    let has_the_points = |row: &Row| row.cells.iter().any(|cell| letters_and_digits(cell) == "pointspossible");
    let points_row = rows.iter().position(|row| cell(row, id).is_empty() && has_the_points(row));
    Some(Layout { site: Some(Site::Canvas), people, columns, before, points_row, ..Layout::default() })
}

/// Blackboard translates its headings, so its first columns are known by their positions.
fn blackboard(header: &[String], rows: &[Row]) -> Option<Layout> {
    let mut columns = Some(columns_matching(header, &HEADINGS[1])).filter(|columns| !columns.is_empty())?;
    // The columns that Blackboard computes have "up to" before their maximum.
    if columns.iter().any(|column| column.maximum.is_some()) {
        columns.retain(|column| column.maximum.is_some());
    }
    let user = column_of(header, &["username"]).unwrap_or(2);
    let ids: Vec<usize> = [user].into_iter().chain(columns_of(header, &ID_TITLES)).collect();
    let names: Vec<usize> = (0..user.min(2)).rev().collect();
    let before = copied(header, (0..user.min(2)).chain([user]), &[user]);
    Some(Layout {
        site: Some(Site::Blackboard),
        people: people_in(rows, &names, &ids),
        columns,
        before,
        ..Layout::default()
    })
}

fn brightspace(header: &[String], rows: &[Row]) -> Option<Layout> {
    let end = column_of(header, &["endoflineindicator"])?;
    let (names, keys) = (columns_of(header, &NAME_TITLES), columns_of(header, &[&["orgdefinedid"], &["username"]]));
    Some(Layout {
        site: Some(Site::Brightspace),
        people: people_in(rows, &names, &columns_of(header, &ID_TITLES)),
        columns: columns_matching(header, &HEADINGS[2]),
        before: copied(header, (0..end).filter(|at| keys.contains(at) || names.contains(at)), &keys),
        after: copied(header, [end], &[]),
        ..Layout::default()
    })
}

/// The teacher's own name for a student is the `identifier`. The column `name` is from the student's profile.
fn github_classroom(header: &[String], rows: &[Row]) -> Option<Layout> {
    let (identifier, user) = (column_of(header, &["identifier"])?, column_of(header, &["githubusername"])?);
    Some(list_of(header, rows, &[identifier], &[identifier, user]))
}

/// Moodle translates its headings too. Its first column has "Participant 123" in some language, and the grade comes
/// just before the maximum, which is the same in every row.
fn moodle(header: &[String], rows: &[Row]) -> Option<Layout> {
    let word_before_number = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let word = word_before_number(cell(rows.first()?, 0));
    let is_participant = |text: &str| text.len() > word.len() && word_before_number(text) == word;
    if word.len() < 5
        || header.len() < 4
        || is_participant(&header[0])
        || !rows.iter().all(|row| is_participant(cell(row, 0)))
    {
        return None;
    }
    let maximum_in = |at: usize| {
        let maximum = number_in(cell(&rows[0], at)).filter(|&maximum| maximum > 0.0)?;
        rows.iter().all(|row| number_in(cell(row, at)) == Some(maximum)).then_some(maximum)
    };
    let holds_grades =
        |at: usize| rows.iter().all(|row| cell(row, at).is_empty() || number_in(cell(row, at)).is_some());
    let by_content = || (2..header.len()).rfind(|&at| maximum_in(at).is_some() && holds_grades(at - 1));
    let maximum_column = column_of(header, &["maximumgrade"]).filter(|&at| at > 1).or_else(by_content);
    if maximum_column.is_none() && column_of(header, &["identifier"]).is_none() {
        return None;
    }
    let column = |at: usize| GradeColumn::new(at - 1, &header[at - 1], maximum_in(at));
    let status = column_of(header, &["status"]);
    // With anonymous marking there is no name, and the second column is the status.
    let name_column = usize::from(status != Some(1));
    let person = |(index, row): (usize, &Row)| {
        let emails = row.cells.iter().filter(|cell| cell.contains('@') && !cell.contains(' ')).take(1).cloned();
        Person {
            row: index,
            name: cell(row, name_column).to_owned(),
            ids: [cell(row, 0)[word.len()..].to_owned()].into_iter().chain(emails).collect(),
            minutes_late: status.and_then(|at| minutes_late_in(cell(row, at))),
            has_an_extension: status.is_some_and(|at| cell(row, at).contains("Extension granted")),
            has_submitted: status.and_then(|at| {
                let starts = [("Submitted", true), ("No submission", false)];
                starts.into_iter().find(|(start, _)| cell(row, at).starts_with(start)).map(|(_, has)| has)
            }),
        }
    };
    let people = rows.iter().enumerate().map(person).collect();
    let later_columns = || maximum_column.map_or(0..0, |at| at + 1..header.len());
    // The importer needs the time of the last grade, by which it passes over a grade that has changed since the export.
    let holds_times = |at: &usize| rows.iter().all(|row| cell(row, *at) == "-" || TIME.is_match(cell(row, *at)));
    let times = column_of(header, &["lastmodifiedgrade"])
        .map_or_else(|| later_columns().filter(holds_times).collect(), |at| vec![at]);
    let team_columns = match column_of(header, &["group"]) {
        Some(at) => vec![at],
        None if column_of(header, &["identifier"]).is_some() => Vec::new(),
        None => (2..maximum_column.map_or(0, |at| at - 1)).collect(),
    };
    Some(Layout {
        site: Some(Site::Moodle),
        people,
        columns: maximum_column.map(column).into_iter().collect(),
        before: copied(header, 0..=name_column, &[0]),
        after: copied(header, maximum_column.into_iter().chain(times), &[]),
        team_columns,
        ..Layout::default()
    })
}

/// Reads a status such as `Submitted for grading - 1 day 3 hours late`.
fn minutes_late_in(status: &str) -> Option<u64> {
    let how_late = status.split(" - ").find_map(|part| part.trim_end_matches([' ', '-']).strip_suffix(" late"))?;
    let words: Vec<&str> = how_late.split(' ').collect();
    let minutes = |pair: &[&str]| {
        let units = [("year", 525_600), ("day", 1440), ("hour", 60), ("min", 1)];
        Some(u64::from(pair[0].parse::<u16>().ok()?) * units.iter().find(|(unit, _)| pair[1].starts_with(unit))?.1)
    };
    Some(words.windows(2).filter_map(minutes).sum::<u64>().max(1))
}

fn plain_list(header: &[String], rows: &[Row]) -> Option<Layout> {
    let (names, ids) = (columns_of(header, &NAME_TITLES), columns_of(header, &ID_TITLES));
    (!names.is_empty() || !ids.is_empty()).then(|| list_of(header, rows, &names, &ids))
}

fn list_of(header: &[String], rows: &[Row], names: &[usize], ids: &[usize]) -> Layout {
    let (identifying, others): (Vec<usize>, Vec<usize>) =
        (0..header.len()).partition(|at| names.contains(at) || ids.contains(at));
    Layout {
        people: people_in(rows, names, ids),
        columns: others.into_iter().map(|at| GradeColumn::new(at, &header[at], None)).collect(),
        before: copied(header, identifying, &[]),
        has_github_names: column_of(header, &["githubusername"]).is_some(),
        ..Layout::default()
    }
}

/// Takes the cells that have a digit or `@` as ids, and the others as parts of the name.
pub fn without_a_header(rows: &[Row]) -> Layout {
    let person = |(index, row): (usize, &Row)| {
        let cells = row.cells.iter().map(|cell| cell.trim().to_owned()).filter(|cell| !cell.is_empty());
        let (ids, names): (Vec<String>, Vec<String>) =
            cells.partition(|cell| cell.contains(|c: char| c.is_ascii_digit() || c == '@'));
        let name = if names.is_empty() { ids[0].clone() } else { names.join(" ") };
        Person { row: index, name, ids, ..Person::default() }
    };
    let column = |at: usize| ImportColumn {
        title: if at == 0 { "student" } else { "" }.to_owned(),
        source: Some(at),
        is_a_key: false,
    };
    let before = (0..rows.first().map_or(0, |row| row.cells.len())).map(column).collect();
    Layout { people: rows.iter().enumerate().map(person).collect(), before, ..Layout::default() }
}

fn copied(header: &[String], columns: impl IntoIterator<Item = usize>, keys: &[usize]) -> Vec<ImportColumn> {
    let column = |at: usize| {
        Some(ImportColumn { title: header.get(at)?.clone(), source: Some(at), is_a_key: keys.contains(&at) })
    };
    columns.into_iter().filter_map(column).collect()
}

fn cell(row: &Row, column: usize) -> &str {
    row.cells.get(column).map_or("", |cell| cell.trim())
}

/// Returns a column for each list of titles that has one in the header.
fn columns_of(header: &[String], titles: &[&[&str]]) -> Vec<usize> {
    titles.iter().filter_map(|titles| column_of(header, titles)).collect()
}

fn columns_matching(header: &[String], heading: &Regex) -> Vec<GradeColumn> {
    let column = |(index, text): (usize, &String)| {
        let found = heading.captures(text.trim())?;
        let part = |name: &str| found.name(name).map_or("", |part| part.as_str()).to_owned();
        let maximum = number_in(&part("maximum")).filter(|&it| it > 0.0);
        Some(GradeColumn { index, title: part("title"), id: part("id"), maximum })
    };
    header.iter().enumerate().filter_map(column).collect()
}

/// Reads a person from each row that has a name or an id. Someone without a name is called by an id.
fn people_in(rows: &[Row], name_columns: &[usize], id_columns: &[usize]) -> Vec<Person> {
    let person = |(index, row): (usize, &Row)| {
        let ids: Vec<String> = id_columns.iter().map(|&at| cell(row, at).trim_start_matches('#').to_owned()).collect();
        let name = name_columns.iter().map(|&at| cell(row, at)).collect::<Vec<_>>().join(" ").trim().to_owned();
        let name = [&name].into_iter().chain(&ids).find(|name| !name.is_empty())?.clone();
        Some(Person { row: index, name, ids, ..Person::default() })
    };
    rows.iter().enumerate().filter_map(person).collect()
}
