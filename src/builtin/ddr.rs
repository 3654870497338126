//! Solves and generates Dance Dance Revolution, which asks for the least effort to step on a sequence of pads with two
//! feet. Both feet start on pad 0, the centre, and pads 1 to 4 form a ring around it.

use std::io::{self, BufRead, Write};

use super::numbers::{Numbers, argument, write_line};

/// The effort of a position that cannot be reached. Adding to it does not overflow.
pub const IMPOSSIBLE: u32 = u32::MAX / 2;

/// The least effort so far, indexed by the left foot's pad and then the right foot's.
pub type EffortTable = [[u32; 5]; 5];

pub fn effort(from: usize, to: usize) -> u32 {
    match (from, from.abs_diff(to)) {
        (0, _) => 2,
        (_, 0) => 1,
        (_, 2) => 4,
        _ => 3,
    }
}

pub fn initial_table() -> EffortTable {
    let mut table = [[IMPOSSIBLE; 5]; 5];
    table[0][0] = 0;
    table
}

/// Returns the table after either foot steps on `pad`. The other foot stays where it is, on a different pad.
pub fn after_step(before: &EffortTable, pad: usize) -> EffortTable {
    let mut after = [[IMPOSSIBLE; 5]; 5];
    for other_pad in (0..5).filter(|&other_pad| other_pad != pad) {
        for (from, with_left_on_from) in before.iter().enumerate() {
            after[pad][other_pad] = after[pad][other_pad].min(with_left_on_from[other_pad] + effort(from, pad));
            after[other_pad][pad] = after[other_pad][pad].min(before[other_pad][from] + effort(from, pad));
        }
    }
    after
}

pub fn read_steps(input: impl BufRead) -> io::Result<Vec<usize>> {
    let (mut numbers, mut steps) = (Numbers(input), Vec::new());
    while let step @ 1.. = numbers.next("a step or the closing 0", 0..=4)? {
        steps.push(step as usize);
    }
    Ok(steps)
}

fn least_effort(steps: &[usize]) -> u32 {
    steps.iter().fold(initial_table(), |table, &pad| after_step(&table, pad)).into_iter().flatten().min().unwrap_or(0)
}

pub fn solve(_: &[String], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", least_effort(&read_steps(io::stdin().lock())?))
}

/// Takes the arguments `LENGTH PATTERN`, and prints that many steps by repeating the pattern's digits.
pub fn generate(args: &[String], out: &mut dyn Write) -> io::Result<()> {
    let (length, pattern): (usize, String) = (argument(args, 0, "a length")?, argument(args, 1, "a pattern")?);
    if pattern.is_empty() || !pattern.bytes().all(|digit| (b'1'..=b'4').contains(&digit)) {
        return Err(io::Error::other("the pattern must be digits from 1 to 4"));
    }
    write_line(out, pattern.bytes().map(|digit| usize::from(digit - b'0')).cycle().take(length).chain([0]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn brute_force(steps: &[usize]) -> u32 {
        const COST: [[u32; 5]; 5] =
            [[0, 2, 2, 2, 2], [0, 1, 3, 4, 3], [0, 3, 1, 3, 4], [0, 4, 3, 1, 3], [0, 3, 4, 3, 1]];
        // Bit `i` of `choice` says which foot makes step `i`. The result is `None` if the feet would share a pad.
        let dance = |choice: usize| {
            let mut feet = [0, 0];
            let mut step = |(index, &pad): (usize, &usize)| {
                let foot = choice >> index & 1;
                (feet[1 - foot] != pad).then(|| COST[std::mem::replace(&mut feet[foot], pad)][pad])
            };
            steps.iter().enumerate().map(&mut step).sum::<Option<u32>>()
        };
        (0..1 << steps.len()).filter_map(dance).min().unwrap()
    }

    proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(1000))]

        #[test]
        fn agrees_with_trying_every_choice_of_feet(steps in prop::collection::vec(1..=4usize, 0..11)) {
            prop_assert_eq!(least_effort(&steps), brute_force(&steps));
        }
    }

    #[test]
    fn known_answers() {
        for (input, answer) in [("1 2 2 4 0", 8), ("0", 0), ("1 1 1 1 0\n", 5), ("2 4 4 2 1 1 3 2 1 0", 17)] {
            assert_eq!(least_effort(&read_steps(input.as_bytes()).unwrap()), answer);
        }
    }
}
