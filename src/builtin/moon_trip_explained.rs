//! Explains an answer to Moon Trip: prints the dynamic programming table, and draws a cheapest route on the grid.

use std::io::{self, Write};

use super::moon_route::Trip;
use super::moon_trip::{FuelByDirection, IMPOSSIBLE};
use super::numbers::write_line;

const MAX_ROWS: usize = 100;
const MAX_COLUMNS: usize = 20;

pub fn explain(_: &[String], out: &mut dyn Write) -> io::Result<()> {
    let trip = Trip::read(io::stdin().lock())?;
    let route = trip.cheapest_route();
    if trip.fuel.len() > MAX_ROWS || trip.fuel[0].len() > MAX_COLUMNS {
        writeln!(out, "The table is drawn for up to {MAX_ROWS} rows and {MAX_COLUMNS} columns.")?;
        writeln!(out, "A cheapest route takes {} fuel. Its column in each row:", trip.total(&route))?;
        return write_line(out, route.iter().map(|column| column + 1));
    }

    writeln!(out, "Least fuel on arriving from the upper left, from above, from the upper right (X: impossible)")?;
    let cell = |by_direction: &FuelByDirection| {
        by_direction.map(|fuel| if fuel == IMPOSSIBLE { "X".to_owned() } else { fuel.to_string() }).join(",")
    };
    let cells: Vec<Vec<String>> = trip.least_fuel.iter().map(|row| row.iter().map(cell).collect()).collect();
    let width = |column: usize| cells.iter().map(|row| row[column].len()).max().unwrap_or(0) + 2;
    for row in &cells {
        let line: String = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column))).collect();
        writeln!(out, "  {}", line.trim_end())?;
    }

    let costs: Vec<String> = route.iter().zip(&trip.fuel).map(|(&column, row)| row[column].to_string()).collect();
    writeln!(out, "\nA cheapest route: {} = {}", costs.join(" + "), trip.total(&route))?;
    for (index, row) in trip.fuel.iter().enumerate() {
        let marked = |(column, fuel): (usize, &u32)| {
            if column == route[index] { format!("{:>6}", format!("[{fuel}]")) } else { format!("{fuel:>5} ") }
        };
        writeln!(out, "{}", row.iter().enumerate().map(marked).collect::<String>().trim_end())?;
        if let Some(&next) = route.get(index + 1) {
            // The arrow goes halfway between the last digits of the two cells.
            writeln!(out, "{:>1$}", ["↙", "↓", "↘"][next + 1 - route[index]], 3 * (route[index] + next) + 5)?;
        }
    }
    Ok(())
}
