//! Solves and generates Moon Trip, which asks for the cheapest way down a grid of fuel costs. Each move goes down-left,
//! down or down-right, and never in the same direction twice in a row.

use std::io::{self, BufRead, Write};

use super::numbers::{Numbers, argument, write_line};
use crate::base::Random;

/// The cost of entering a cell in an impossible way. It exceeds every real cost, but adding to it does not overflow.
pub const IMPOSSIBLE: u32 = u32::MAX / 2;

/// The least fuel needed to reach one cell from the upper left, from above and from the upper right.
pub type FuelByDirection = [u32; 3];

/// Computes one row of the dynamic programming table from the row above, which is `None` for the top row.
pub fn next_row(above: Option<&[FuelByDirection]>, fuel: &[u32]) -> Vec<FuelByDirection> {
    let fuel_to_reach = |column: usize, direction: usize| {
        let Some(from) = (column + direction).checked_sub(1).filter(|&from| from < fuel.len()) else {
            return IMPOSSIBLE;
        };
        // The previous move had one of the other two directions. The top row has no previous move.
        let before = above.map_or(0, |above| above[from][(direction + 1) % 3].min(above[from][(direction + 2) % 3]));
        (before + fuel[column]).min(IMPOSSIBLE)
    };
    (0..fuel.len())
        .map(|column| [fuel_to_reach(column, 0), fuel_to_reach(column, 1), fuel_to_reach(column, 2)])
        .collect()
}

pub fn read_rows(input: impl BufRead, mut on_row: impl FnMut(&[u32])) -> io::Result<()> {
    let mut numbers = Numbers(input);
    let (rows, columns) = (numbers.next("N", 2..=1000)?, numbers.next("M", 2..=1000)?);
    let mut fuel = vec![0; columns as usize];
    for _ in 0..rows {
        for cost in &mut fuel {
            *cost = numbers.next("a fuel cost", 1..=100)?;
        }
        on_row(&fuel);
    }
    Ok(())
}

fn least_fuel(input: impl BufRead) -> io::Result<u32> {
    let mut row: Option<Vec<FuelByDirection>> = None;
    read_rows(input, |fuel| row = Some(next_row(row.as_deref(), fuel)))?;
    Ok(row.into_iter().flatten().flatten().min().unwrap_or(IMPOSSIBLE))
}

pub fn solve(_: &[String], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", least_fuel(io::stdin().lock())?)
}

/// Takes the arguments `N M SHAPE SEED`, and prints an expensive grid with one cheap route, which follows an edge or
/// crosses toward one.
pub fn generate(args: &[String], out: &mut dyn Write) -> io::Result<()> {
    let (rows, columns): (usize, usize) = (argument(args, 0, "N")?, argument(args, 1, "M")?);
    let shape: String = argument(args, 2, "a shape")?;
    let mut random = Random::new(argument(args, 3, "a seed")?);
    if columns < 2 && shape.starts_with("toward") {
        return Err(io::Error::other("M must be at least 2 for a route that crosses the grid"));
    }
    write_line(out, [rows, columns])?;
    for row in 0..rows {
        let rows_below = rows - 1 - row;
        // The route's distance in this row from the edge that the shape names.
        let from_edge = match shape.strip_suffix("-left").or(shape.strip_suffix("-right")) {
            Some("along") => [0, 0, 1][rows_below % 3],
            Some("toward") if rows_below.div_ceil(2) < columns => rows_below.div_ceil(2),
            // In rows too far up to start crossing, the route zigzags along the opposite edge.
            Some("toward") => columns - 1 - [0, 1, 0][(rows_below + 3 - (2 * columns - 2) % 3) % 3],
            _ => {
                return Err(io::Error::other("the shape must be along-left, along-right, toward-left or toward-right"));
            }
        };
        let cost = |column: usize| {
            let distance = if shape.ends_with("right") { columns - 1 - column } else { column };
            if distance == from_edge { 1 + random.below(3) } else { 60 + random.below(41) }
        };
        write_line(out, (0..columns).map(cost))?;
    }
    Ok(())
}

#[cfg(test)]
pub mod tests {
    use proptest::prelude::*;

    use super::*;

    pub fn brute_force(grid: &[Vec<u32>]) -> u32 {
        const NO_MOVE: i32 = 9;
        fn cheapest_from(grid: &[Vec<u32>], column: i32, last_move: i32) -> Option<u32> {
            let here = *grid[0].get(usize::try_from(column).ok()?)?;
            let onward = (-1..=1)
                .filter(|&step| step != last_move && grid.len() > 1)
                .filter_map(|step| cheapest_from(&grid[1..], column + step, step));
            Some(here + if grid.len() == 1 { 0 } else { onward.min()? })
        }
        (0..grid[0].len() as i32).filter_map(|column| cheapest_from(grid, column, NO_MOVE)).min().unwrap()
    }

    pub fn grids() -> impl Strategy<Value = Vec<Vec<u32>>> {
        (2..=8usize, 2..=6usize, prop::sample::select(vec![2, 100])).prop_flat_map(|(rows, columns, max_cost)| {
            prop::collection::vec(prop::collection::vec(1..=max_cost as u32, columns), rows)
        })
    }

    pub fn as_input(grid: &[Vec<u32>]) -> String {
        let costs: String = grid.concat().iter().map(|cost| format!("{cost} ")).collect();
        format!("{} {} {costs}", grid.len(), grid[0].len())
    }

    proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(1000))]

        #[test]
        fn agrees_with_trying_every_route(grid in grids()) {
            prop_assert_eq!(least_fuel(as_input(&grid).as_bytes()).unwrap(), brute_force(&grid));
        }
    }

    #[test]
    fn the_planted_route_is_a_legal_one() {
        for (rows, columns) in [(40, 2), (41, 3), (42, 7), (6, 6), (9, 30)] {
            for shape in ["along-left", "along-right", "toward-left", "toward-right"] {
                let mut input = Vec::new();
                generate(&[rows.to_string(), columns.to_string(), shape.into(), "1".into()], &mut input).unwrap();
                let mut planted = 0;
                read_rows(&input[..], |fuel| planted += fuel.iter().min().unwrap()).unwrap();
                assert_eq!(least_fuel(&input[..]).unwrap(), planted, "{rows} {columns} {shape}");
            }
        }
    }

    #[test]
    fn bad_input_is_refused() {
        for input in ["", "2 2 1 1 1", "1 2 1 1", "2 2 1 1 1 101", "2 2 1 1 1 x"] {
            assert!(least_fuel(input.as_bytes()).is_err(), "{input}");
        }
    }
}
