//! Solves Moon Route, a variant of Moon Trip that asks for a cheapest route down the grid as well as its cost.

use std::io::{self, BufRead, Write};

use super::moon_trip::{FuelByDirection, next_row, read_rows};
use super::numbers::write_line;

/// A grid of fuel costs with its whole dynamic programming table, from which a route can be recovered.
pub struct Trip {
    pub fuel: Vec<Vec<u32>>,
    pub least_fuel: Vec<Vec<FuelByDirection>>,
}

impl Trip {
    pub fn read(input: impl BufRead) -> io::Result<Self> {
        let mut trip = Self { fuel: Vec::new(), least_fuel: Vec::new() };
        read_rows(input, |fuel| {
            trip.least_fuel.push(next_row(trip.least_fuel.last().map(Vec::as_slice), fuel));
            trip.fuel.push(fuel.to_vec());
        })?;
        Ok(trip)
    }

    /// Returns the route's column in each row, found by walking the table back from the least entry of its last row.
    pub fn cheapest_route(&self) -> Vec<usize> {
        let mut route = Vec::new();
        // Directions 0, 1 and 2 enter a cell from the upper left, from above and from the upper right.
        let mut candidates: Vec<(usize, usize)> =
            (0..self.fuel[0].len()).flat_map(|column| (0..3).map(move |direction| (column, direction))).collect();
        for row in self.least_fuel.iter().rev() {
            let cheapest = candidates.iter().min_by_key(|&&(column, direction)| row[column][direction]);
            let Some(&(column, direction)) = cheapest else { break };
            route.push(column);
            let other_directions = (0..3).filter(|&previous| previous != direction);
            candidates = other_directions.map(|previous| (column + direction - 1, previous)).collect();
        }
        route.reverse();
        route
    }

    pub fn total(&self, route: &[usize]) -> u32 {
        route.iter().zip(&self.fuel).map(|(&column, row)| row[column]).sum()
    }
}

pub fn solve(_: &[String], out: &mut dyn Write) -> io::Result<()> {
    let trip = Trip::read(io::stdin().lock())?;
    let route = trip.cheapest_route();
    writeln!(out, "{}", trip.total(&route))?;
    write_line(out, route.iter().map(|column| column + 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::builtin::moon_trip::tests::{as_input, brute_force, grids};

    proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(500))]

        #[test]
        fn the_route_is_legal_and_cheapest(grid in grids()) {
            let trip = Trip::read(as_input(&grid).as_bytes()).unwrap();
            let route = trip.cheapest_route();
            let moves: Vec<i64> = route.windows(2).map(|pair| pair[1] as i64 - pair[0] as i64).collect();
            prop_assert!(moves.iter().all(|step| step.abs() <= 1) && moves.windows(2).all(|pair| pair[0] != pair[1]));
            prop_assert_eq!((route.len(), trip.total(&route)), (grid.len(), brute_force(&grid)));
        }
    }
}
