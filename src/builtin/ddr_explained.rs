//! Explains an answer to Dance Dance Revolution: the least effort for each position of the feet after each step, and
//! one cheapest way to dance.

use std::io::{self, Write};

use super::ddr::{EffortTable, IMPOSSIBLE, after_step, effort, initial_table, read_steps};

const MAX_STEPS_SHOWN: usize = 100;
const PADS: [&str; 5] = ["centre", "up", "left", "down", "right"];

/// The pad of the left foot and then that of the right.
type Stance = [usize; 2];

pub fn explain(_: &[String], out: &mut dyn Write) -> io::Result<()> {
    let steps = read_steps(io::stdin().lock())?;
    let mut tables = vec![initial_table()];
    steps.iter().for_each(|&pad| tables.push(after_step(&tables[tables.len() - 1], pad)));
    let (dance, shown) = (cheapest_dance(&tables, &steps), steps.len().min(MAX_STEPS_SHOWN));
    let width = shown.to_string().len();
    let omitted_note =
        if shown < steps.len() { format!("  … and {} more steps\n", steps.len() - shown) } else { String::new() };

    writeln!(out, "Least effort for each (left, right) position of the feet; 0 is the centre")?;
    for (step, table) in tables.iter().enumerate().skip(1).take(shown) {
        let possible = stances().filter(|&[left, right]| table[left][right] < IMPOSSIBLE);
        let cells: Vec<String> =
            possible.map(|[left, right]| format!("({left},{right})={:<2}", table[left][right])).collect();
        writeln!(out, "  step {step:>width$}: {}", cells.join(" ").trim_end())?;
    }

    let total = |step: usize| tables[step][dance[step][0]][dance[step][1]];
    writeln!(out, "{omitted_note}\nA cheapest way takes {}", total(steps.len()))?;
    for (step, &pad) in steps.iter().enumerate().take(shown) {
        let foot = usize::from(dance[step + 1][1] == pad);
        let (from, [left, right]) = (dance[step][foot], dance[step + 1]);
        let start = if from == pad { "stays on".to_owned() } else { format!("{from} →") };
        let movement = format!("{start} {pad} ({})", PADS[pad]);
        let foot = ["left foot", "right foot"][foot];
        write!(out, "  step {:>width$}: {foot:<10} {movement:<18}", step + 1)?;
        writeln!(out, " +{} = {:<3} ({left},{right})", effort(from, pad), total(step + 1))?;
    }
    write!(out, "{omitted_note}")
}

fn stances() -> impl Iterator<Item = Stance> {
    (0..5).flat_map(|left| (0..5).map(move |right| [left, right]))
}

/// Traces the tables backwards to find the stance before each step, and after the last.
fn cheapest_dance(tables: &[EffortTable], steps: &[usize]) -> Vec<Stance> {
    let last = stances().min_by_key(|&[left, right]| tables[steps.len()][left][right]);
    let mut dance: Vec<Stance> = last.into_iter().collect();
    for (table, &pad) in tables.iter().zip(steps).rev() {
        let after = dance[dance.len() - 1];
        let moved_foot = usize::from(after[1] == pad);
        let before = stances().filter(|before| before[1 - moved_foot] == after[1 - moved_foot]);
        dance.extend(before.min_by_key(|before| table[before[0]][before[1]] + effort(before[moved_foot], pad)));
    }
    dance.reverse();
    dance
}
