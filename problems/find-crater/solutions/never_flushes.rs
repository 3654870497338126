// The first question stays in the buffer, so both sides wait.
use std::io::{BufWriter, Write};

fn main() {
    let mut out = BufWriter::new(std::io::stdout());
    let mut numbers = std::io::stdin().lines().map(|line| line.unwrap().parse::<u32>().unwrap());
    let (mut low, mut high) = (1, numbers.next().unwrap());
    while low < high {
        let middle = (low + high) / 2;
        writeln!(out, "? {middle}").unwrap();
        if numbers.next() == Some(1) { high = middle } else { low = middle + 1 }
    }
    writeln!(out, "! {low}").unwrap();
}
