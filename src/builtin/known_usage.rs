//! Holds the programs that `grader doctor` runs. Each uses as much of one resource as its arguments say.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::base::platform;

/// `spin` gives up after this long, in case its own clock does not move.
const LONGEST_SPIN: Duration = Duration::from_secs(10);

fn number(args: &[String], index: usize) -> io::Result<u64> {
    args.get(index).and_then(|word| word.parse().ok()).ok_or_else(|| io::Error::other("a number is needed"))
}

/// Works until it has used this many milliseconds of CPU time.
pub fn spin(args: &[String], _: &mut dyn Write) -> io::Result<()> {
    let (wanted, started) = (Duration::from_millis(number(args, 0)?), Instant::now());
    while platform::own_cpu_time() < wanted && started.elapsed() < LONGEST_SPIN {
        black_box((0..black_box(100_000_u64)).fold(0, |sum, step| black_box(sum ^ step)));
    }
    Ok(())
}

/// Sleeps for this many milliseconds.
pub fn sleep(args: &[String], _: &mut dyn Write) -> io::Result<()> {
    number(args, 0).map(Duration::from_millis).map(std::thread::sleep)
}

/// Writes to this many MiB of memory, and holds them for the milliseconds that the second argument gives.
pub fn fill(args: &[String], out: &mut dyn Write) -> io::Result<()> {
    let filled = black_box(vec![1_u8; (number(args, 0)? << 20) as usize]);
    sleep(&args[1..], out).map(|()| drop(filled))
}

/// Prints this many KiB.
pub fn print(args: &[String], out: &mut dyn Write) -> io::Result<()> {
    (0..number(args, 0)?).try_for_each(|_| out.write_all(&[b'x'; 1024]))
}
