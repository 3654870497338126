//! Makes new inputs from known ones by small random edits that the validator accepts. That needs no format, so it also
//! finds inputs that obey a rule which inference has missed, or break one that it has wrongly guessed.

use std::sync::Mutex;
use std::time::Instant;

use crate::base::{Error, Random, Result, sync};
use crate::judge::{PreparedProblem, Worker};

/// Only inputs up to this many bytes are varied, since one edit hardly changes a larger one.
const LARGEST_INPUT: usize = 3000;
const EDITS_TRIED: usize = 20;

type Lines = Vec<Vec<String>>;

/// Returns the tests that are short enough to vary. There are none if the problem declares its format, or if its
/// validator overlooks what follows an input, since edits would then leave stray values there.
pub fn tests_to_vary(prepared: &PreparedProblem, worker: &mut Worker<'_>) -> Result<Vec<Vec<u8>>> {
    let rules = &prepared.problem.input;
    let mut texts = Vec::new();
    for test in (0..prepared.problem.tests.len()).filter(|_| rules.declared.is_none() && !rules.validators.is_empty()) {
        let input = prepared.input(worker, test)?;
        texts.extend((input.size()?.0 <= LARGEST_INPUT as u64).then(|| input.bytes()).transpose()?);
    }
    let with_junk = texts.first().map(|text| [text, &b"\0\n"[..]].concat());
    if with_junk.is_some_and(|text| prepared.is_valid(worker, &text).is_ok_and(|is_valid| is_valid)) {
        texts.clear();
    }
    Ok(texts)
}

/// Returns a valid input that is some edits away from one of the `known` ones, and adds it to those. Returns `None` if
/// the validator accepts no edit.
pub fn vary_one(
    prepared: &PreparedProblem,
    worker: &mut Worker<'_>,
    known: &Mutex<Vec<Vec<u8>>>,
    random: &mut Random,
    deadline: Option<Instant>,
) -> Result<Option<Vec<u8>>> {
    let mut choose = |known: &[Vec<u8>]| known.get(random.below(known.len().max(1))).cloned();
    let start = choose(&sync::lock(known)).and_then(|start| String::from_utf8(start).ok());
    let Some(start) = start.filter(|text| text.len() <= LARGEST_INPUT) else { return Ok(None) };
    let mut lines: Lines = start.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect();
    let mut varied = None;
    for _ in (0..EDITS_TRIED).take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline)) {
        let Some(edited) = edit(lines.clone(), random).filter(|edited| *edited != lines) else { continue };
        let text = edited.iter().map(|line| line.join(" ") + "\n").collect::<String>().into_bytes();
        match prepared.is_valid(worker, &text) {
            Ok(true) => (lines, varied) = (edited, Some(text)),
            Ok(false) | Err(Error::Invalid(_)) => {}
            Err(error) => return Err(error),
        }
    }
    sync::lock(known).extend(varied.clone());
    Ok(varied)
}

fn edit(mut lines: Lines, random: &mut Random) -> Option<Lines> {
    let place_in = |lines: &[Vec<String>], random: &mut Random| {
        let row = random.below(lines.len().max(1));
        Some((row, random.below(lines.get(row)?.len())))
    };
    let ((row, column), (other_row, other_column)) = (place_in(&lines, random)?, place_in(&lines, random)?);
    let (token, other) = (lines[row][column].clone(), lines[other_row][other_column].clone());
    let token_count = |lines: &Lines| lines.iter().map(Vec::len).sum::<usize>() as i64;
    let count_before = token_count(&lines);
    match random.below(12) {
        0 => lines.swap(row, other_row),
        1 => lines.insert(row, lines[row].clone()),
        2 if lines.len() > 1 => drop(lines.remove(row)),
        3 => lines[row].insert(column, edit_token(&token, &other, random)),
        4 if lines[row].len() > 1 => drop(lines[row].remove(column)),
        5 => lines[row][column] = other,
        _ => lines[row][column] = edit_token(&token, &other, random),
    }
    let growth = (token_count(&lines) - count_before).signum();
    // A line or a value that comes or goes is usually counted by a number before it, near the start of its line.
    if growth != 0 && !random.one_in(4) {
        let row = [0, row.saturating_sub(1), random.below(row + 1)][random.below(3)].min(lines.len() - 1);
        let column = random.below(lines[row].len().min(2));
        lines[row][column] = (lines[row][column].parse::<i64>().ok()?.checked_add(growth)?).to_string();
    }
    Some(lines)
}

/// A word keeps its length, and gets characters of its own or of the `other` token.
fn edit_token(token: &str, other: &str, random: &mut Random) -> String {
    if let Some(number) = token.parse::<i64>().ok().map(i128::from).filter(|_| !random.one_in(6)) {
        let with_digits = |digits: usize, random: &mut Random| random.up_to(10u128.pow(digits as u32)) as i128;
        return match random.below(9) {
            0 => number + 1,
            1 => number - 1,
            2 => number * 2,
            3 => number * 10,
            4 => -number,
            5 => random.below(3) as i128,
            6 => with_digits(1 + random.below(9), random),
            _ => with_digits(token.len().min(18), random),
        }
        .to_string();
    }
    let (mut characters, alphabet): (Vec<char>, Vec<char>) =
        (token.chars().collect(), token.chars().chain(other.chars()).collect());
    if !characters.is_empty() {
        let place = random.below(characters.len());
        characters[place] = match characters[place].is_ascii_digit() && random.one_in(2) {
            true => char::from(b'0' + random.below(10) as u8),
            false => alphabet[random.below(alphabet.len())],
        };
    }
    characters.into_iter().collect()
}
