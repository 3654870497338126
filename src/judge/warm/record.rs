//! Decides whether a program's next run is warm or fresh, from how its runs have gone so far.

use std::time::{Duration, Instant};

use crate::model::Usage;

/// A program that runs only once or twice, as most mutants do, is not worth a host.
const FRESH_RUNS_FIRST: usize = 2;
const COMPARISONS_FIRST: usize = 3;
/// After a comparison, this many times its length passes before the next.
const PAUSE_PER_COMPARISON: u32 = 20;
/// Once warm runs have wasted this much more time than they have saved, the program runs fresh for twice as long.
const MAX_LOSS: Duration = Duration::from_millis(500);
/// A program may end its host this often, and once more for each `RUNS_PER_LOST_HOST` that have gone well.
const LOST_HOSTS_ALLOWED: usize = 2;
const RUNS_PER_LOST_HOST: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Fresh,
    Warm,
    /// The fresh run counts, and shows whether the warm one can be trusted.
    Both,
}

#[derive(Default)]
pub struct Record {
    fresh_runs: usize,
    /// Nearly all of it is the time that the program takes to start.
    pub quickest_fresh_run: Usage,
    comparisons: usize,
    next_comparison: Option<Instant>,
    warm_runs: usize,
    lost_hosts: usize,
    saved: Duration,
    wasted: Duration,
    fresh_until: Option<Instant>,
    pub always_runs_fresh: bool,
}

impl Record {
    pub fn choose(&mut self, now: Instant) -> Way {
        if self.always_runs_fresh || self.fresh_runs < FRESH_RUNS_FIRST || Some(now) < self.fresh_until {
            Way::Fresh
        } else if self.comparisons < COMPARISONS_FIRST || Some(now) >= self.next_comparison {
            self.next_comparison = Some(now + PAUSE_PER_COMPARISON * self.quickest_fresh_run.wall);
            Way::Both
        } else {
            Way::Warm
        }
    }

    pub fn note_fresh_run(&mut self, usage: Usage) {
        if self.fresh_runs == 0 || usage.wall < self.quickest_fresh_run.wall {
            self.quickest_fresh_run = usage;
        }
        self.fresh_runs += 1;
    }

    pub fn note_comparison(&mut self, is_the_same: bool) {
        self.comparisons += 1;
        self.always_runs_fresh |= !is_the_same;
    }

    pub fn note_warm_run(&mut self, time: Duration) {
        self.warm_runs += 1;
        self.saved += self.quickest_fresh_run.wall.saturating_sub(time);
    }

    pub fn note_waste(&mut self, time: Duration, now: Instant) {
        self.wasted += time;
        if self.wasted > self.saved + MAX_LOSS {
            (self.wasted, self.fresh_until) = (self.saved, Some(now + 2 * MAX_LOSS));
        }
    }

    pub fn note_lost_host(&mut self) {
        self.lost_hosts += 1;
        self.always_runs_fresh |= self.lost_hosts > LOST_HOSTS_ALLOWED + self.warm_runs / RUNS_PER_LOST_HOST;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STARTUP: Duration = Duration::from_millis(10);

    fn trusted(now: Instant) -> Record {
        let mut record = Record::default();
        for way in [Way::Fresh, Way::Fresh, Way::Both, Way::Both, Way::Both] {
            assert_eq!(record.choose(now), way);
            record.note_fresh_run(Usage { wall: STARTUP, ..Usage::default() });
            if way == Way::Both {
                record.note_comparison(true);
            }
        }
        record
    }

    #[test]
    fn some_runs_stay_fresh_and_one_difference_ends_the_warm_ones() {
        let now = Instant::now();
        let mut record = trusted(now);
        let later = now + STARTUP * PAUSE_PER_COMPARISON;
        assert_eq!([now, later, later].map(|time| record.choose(time)), [Way::Warm, Way::Both, Way::Warm]);
        record.note_comparison(false);
        assert_eq!(record.choose(later), Way::Fresh);
    }

    #[test]
    fn warm_runs_that_do_not_pay_are_paused() {
        let now = Instant::now();
        let mut record = trusted(now);
        record.note_waste(MAX_LOSS + STARTUP, now);
        assert_eq!([now, now + 2 * MAX_LOSS].map(|time| record.choose(time)), [Way::Fresh, Way::Both]);
    }
}
