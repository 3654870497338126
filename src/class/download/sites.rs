//! Reads the names that Canvas, Moodle, Blackboard and Brightspace give to the files of a download.
//!
//! The `problems` arguments hold each problem's id and aliases.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::entry_point::has_main;
use crate::base::{files, text};
use crate::class::upload::Upload;
use crate::load::naming;
use crate::model::{Account, Site};

/// What the name of one file or folder at the top of a download says.
#[derive(Clone, Debug, Default)]
pub struct EntryName {
    /// From Blackboard, this starts with the assignment's title until `remove_blackboard_titles` has been called.
    pub student: String,
    pub account: Account,
    pub upload: Upload,
    /// The name that the student gave the file. It is empty for a folder, and for a file that the site wrote.
    pub file: String,
    /// The same with the number at its end, if that has been taken for one that Canvas added.
    pub file_with_suffix: Option<String>,
}

/// The first pattern that matches counts, so the loosest comes last.
static PATTERNS: LazyLock<[(Site, Regex); 7]> = LazyLock::new(|| {
    [
        (Site::Brightspace, r"^(?<id>\d+)-\d+ - (?<name>.+?) ?- (?<time>[^-]*\d{4}[^-]*)(?:- ?(?<file>.*))?$"),
        // The word before the time is "attempt", in the course's language.
        (Site::Blackboard, r"^(?<name>[^_]*_.+?)_[^_]+_(?<time>\d{4}(?:-\d\d){5})(?:\.txt|_?(?<file>.*))$"),
        (
            Site::Moodle,
            r"^(?<folder>(?<name>.+?)(?:_(?<id>\d+))?_assign(?:submission|feedback)_(?<plugin>[a-z0-9]+)_?)(?<file>.*)$",
        ),
        (Site::Canvas, r"^(?<name>.*?\D)(?<id>\d+)_(?<question>question_\d+)_(?<number>\d+)_(?<file>.+)$"),
        (Site::Canvas, r"^(?:LATE_)?(?<name>anon)_(?:LATE_)?(?<id>[A-Za-z0-9]+)_(?<number>\d{3,})_(?<file>.+)$"),
        (Site::Canvas, r"^(?<name>.+?)_(?:LATE_|late_)?(?<id>\d+)_(?:text|link)\.html$"),
        (Site::Canvas, r"^(?<name>.+?)_(?:LATE_|late_)?(?<id>\d+)_(?<number>\d{3,})_(?<file>.+\.\w+)$"),
    ]
    .map(|(site, pattern)| (site, Regex::new(pattern).expect("the pattern is valid")))
});

/// Canvas adds a number or a UUID to the name of a file if the student has uploaded one of that name before.
static CANVAS_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?)(?:-\d\d?|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$").expect("the pattern is valid")
});

/// Returns `None` if no course site has made this name.
pub fn parse(name: &str, problems: &[Vec<String>]) -> Option<EntryName> {
    let (site, found) = PATTERNS.iter().find_map(|(site, pattern)| Some((*site, pattern.captures(name)?)))?;
    let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
    // In `kim_20261234_17485_v2.cpp`, the second number is a problem's id, and not Canvas's number for the upload.
    if problems.iter().flatten().any(|problem| problem == part("number")) {
        return None;
    }
    let moodle_folder = match (site, part("plugin")) {
        (Site::Moodle, "file") => part("folder").to_owned(),
        (Site::Moodle, _) => format!("{}_{}_assignsubmission_file_", part("name"), part("id")),
        _ => String::new(),
    };
    let file =
        if site == Site::Canvas { without_canvas_suffix(part("file"), problems) } else { part("file").to_owned() };
    let before_the_file = &name[..name.len() - part("file").len()];
    Some(EntryName {
        student: part("name").to_owned(),
        account: Account { site: Some(site), id: part("id").to_owned(), moodle_folder, ..Account::default() },
        upload: Upload {
            time: part("time").parse().ok(),
            number: part("number").parse().unwrap_or(0),
            is_marked_late: site == Site::Canvas
                && (before_the_file.contains("LATE_") || before_the_file.contains(&format!("_late_{}_", part("id")))),
            minutes_late: None,
        },
        file_with_suffix: Some(part("file").to_owned()).filter(|whole| *whole != file && part("question").is_empty()),
        // The answers to two questions of a quiz may have the same name.
        file: if part("question").is_empty() { file } else { format!("{}/{file}", part("question")) },
    })
}

fn without_canvas_suffix(file: &str, problems: &[Vec<String>]) -> String {
    let Some((stem, extension)) = file.rsplit_once('.') else { return file.to_owned() };
    let Some(base) = CANVAS_SUFFIX.captures(stem).map(|found| found[1].to_owned()) else { return file.to_owned() };
    // In `task-2.py`, the number may instead be the problem's name, or the end of it.
    let (folded, length_of_base) = (text::fold(stem), text::fold(&base).len());
    let mentions = naming::mentions(&folded, problems);
    let is_in_base = |found: &naming::Mention| found.range.end <= length_of_base;
    let is_at_the_end = |found: &naming::Mention| found.range.end == folded.len() && folded.len() <= length_of_base + 3;
    let is_a_suffix = !mentions.iter().any(is_at_the_end) || mentions.iter().any(is_in_base);
    if is_a_suffix { format!("{base}.{extension}") } else { file.to_owned() }
}

/// `part-1.h` and `part-2.h` may be the student's own names, and then another of their `entries` mentions them.
pub fn restore_mentioned_suffixes(entries: &mut [(PathBuf, EntryName)]) {
    if entries.iter().all(|(_, entry)| entry.file_with_suffix.is_none()) {
        return;
    }
    let start_of = |path: &Path| String::from_utf8_lossy(&files::start_of(path, 64 * 1024)).into_owned();
    let texts: Vec<String> = entries.iter().map(|(path, _)| start_of(path)).collect();
    let names: Vec<String> = entries.iter().map(|(_, entry)| entry.file.clone()).collect();
    for (position, (path, entry)) in entries.iter_mut().enumerate() {
        let Some(whole) = entry.file_with_suffix.take() else { continue };
        let stem = files::stem_of(whole.as_ref());
        let spellings = [format!("{stem}\""), format!("{stem}'"), format!("{stem}.")];
        let mut others = texts.iter().enumerate().filter(|(at, _)| *at != position);
        let is_mentioned = others.any(|(_, text)| spellings.iter().any(|spelling| text.contains(spelling)));
        // Nothing mentions a C file that is only linked in.
        let has_a_namesake = names.iter().filter(|name| **name == entry.file).count() > 1;
        let is_linked = has_a_namesake && ["c", "cc", "cpp"].contains(&&*files::extension_of(path)) && !has_main(path);
        if is_mentioned || is_linked {
            entry.file = whole;
        }
    }
}

/// Blackboard joins the assignment's title and the user's name with `_`, which either of them may contain too. Its
/// receipt for an attempt has the name in brackets. Without one, the title is what all the names start with.
pub fn remove_blackboard_titles(entries: &mut [(PathBuf, EntryName)]) {
    let mut entries: Vec<_> = entries.iter_mut().filter(|(_, it)| it.account.site == Some(Site::Blackboard)).collect();
    let Some(first) = entries.first().map(|(_, entry)| entry.student.clone()) else { return };
    let is_in_all = |title: &&str| entries.iter().all(|(_, entry)| entry.student.starts_with(*title));
    let mut receipts = entries.iter().filter(|(_, entry)| entry.file.is_empty());
    let by_receipt = receipts.find_map(|(path, entry)| entry.student.strip_suffix(&user_in_receipt(path)?));
    let has_several_users = entries.iter().any(|(_, entry)| entry.student != first);
    let common_start = first.rmatch_indices('_').map(|(at, _)| &first[..=at]).find(is_in_all);
    let title = by_receipt.filter(|title| title.ends_with('_')).or(common_start.filter(|_| has_several_users));
    let title = title.map(str::to_owned);
    for (_, entry) in &mut entries {
        let user = title.as_ref().and_then(|title| entry.student.strip_prefix(title)).filter(|user| !user.is_empty());
        let user = user.or(entry.student.split_once('_').map(|(_, user)| user)).unwrap_or(&entry.student).to_owned();
        (entry.student, entry.account.id) = (user.clone(), user);
    }
}

/// The first line of a receipt is like `Name: Ann Lee (alee)`.
fn user_in_receipt(receipt: &Path) -> Option<String> {
    let start = String::from_utf8_lossy(&files::start_of(receipt, 500)).into_owned();
    Some(start.lines().next()?.trim_end().strip_suffix(')')?.rsplit_once('(')?.1.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_site_gives_the_student_and_the_file() {
        let problems = [vec!["moon_trip".to_owned()], vec!["task-2".to_owned()], vec!["3".to_owned()]];
        for (exported, student, id, file) in [
            ("kimminsu_4711_882031_moon_trip-1.cpp", "kimminsu", "4711", "moon_trip.cpp"),
            ("kim_1_882031_moon_trip-3.cpp", "kim", "1", "moon_trip.cpp"),
            ("kim_1_882031_task-2.py", "kim", "1", "task-2.py"),
            ("kim_1_882031_task-2-1.py", "kim", "1", "task-2.py"),
            ("kim_1_882031_part-3.py", "kim", "1", "part-3.py"),
            ("kim_1_882031_Main-0a1b2c3d-1111-2222-3333-444455556666.java", "kim", "1", "Main.java"),
            ("o_brien_LATE_12_3456_17485_1_fast.py", "o_brien", "12", "17485_1_fast.py"),
            ("anon_Xy3zQ_5001_a.py", "anon", "Xy3zQ", "a.py"),
            ("lee_ann4711_question_88_5001_a-1.py", "lee_ann", "4711", "question_88/a.py"),
            ("leeann_4711_text.html", "leeann", "4711", ""),
            ("김 민수_9071_assignsubmission_file_", "김 민수", "9071", ""),
            ("Default group_assignsubmission_file", "Default group", "", ""),
            ("Team_2_12_assignsubmission_file", "Team_2", "12", ""),
            ("Ann Lee_9_assignsubmission_comments", "Ann Lee", "9", ""),
            ("Ann Lee_9_assignsubmission_file_ddr.py", "Ann Lee", "9", "ddr.py"),
            ("Week 3_a_lee_attempt_2026-03-01-12-00-59_ddr.c", "a_lee", "a_lee", "ddr.c"),
            ("Woche 3_alee_Versuch_2026-03-01-12-00-59.txt", "alee", "alee", ""),
            ("31337-204 - Ann Lee-Park - Mar 1, 2026 1159 PM - moon-trip.c", "Ann Lee-Park", "31337", "moon-trip.c"),
        ] {
            let mut entries = [(PathBuf::new(), parse(exported, &problems).unwrap())];
            remove_blackboard_titles(&mut entries);
            let found = &entries[0].1;
            assert_eq!((&*found.student, &*found.account.id, &*found.file), (student, id, file), "{exported}");
            assert_eq!(found.upload.is_marked_late, exported.contains("LATE"));
        }
        assert!(parse("kim_20261234_17485.cpp", &[]).is_none());
        assert!(parse("kim_20261234_17485_v2.cpp", &[vec!["17485".to_owned()]]).is_none());
    }
}
