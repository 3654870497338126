//! Proposes a time limit that has a margin for both the accepted solutions and those that must be too slow.

use std::time::Duration;

use super::Audit;
use super::solutions::{ACCEPTED_MARGIN, Solutions, TOO_SLOW_MARGIN};
use crate::base::units::show_limit;
use crate::model::{TimeLimitFindings, Weakness, WeaknessKind};

pub fn check(audit: &Audit<'_>, solutions: &Solutions) -> Option<TimeLimitFindings> {
    let slowest_accepted = solutions.accepted.iter().map(|it| it.needed_limit(audit)).max_by_key(|it| it.time)?;
    let too_slow = solutions.wrong.iter().filter(|it| it.is_only_too_slow());
    let fastest_too_slow = too_slow.map(|it| it.needed_limit(audit)).min_by_key(|it| it.time);
    let (current, least) = (audit.problem.run.limits.time, slowest_accepted.time.mul_f64(ACCEPTED_MARGIN));
    // A run is stopped at 1.5 times its limit, and its time may be measured as slightly less.
    let most = fastest_too_slow
        .as_ref()
        .map_or(Duration::MAX, |it| it.time.div_f64(TOO_SLOW_MARGIN).mul_f64(if it.is_at_least { 1.02 } else { 1.0 }));
    let proposed = roundest_limit(current, least, most).filter(|_| !slowest_accepted.is_at_least);
    let figures = [Some(&slowest_accepted), fastest_too_slow.as_ref()].into_iter().flatten().map(ToString::to_string);
    let figures = figures.collect::<Vec<_>>().join(", and ");
    let weakness = |message: String| Weakness::new(WeaknessKind::TimeLimit, format!("{message}: {figures}"));
    match proposed {
        Some(limit) if limit == current => {}
        Some(limit) => {
            let fault = if current < least { "too low" } else { "too high" };
            let remedy = format!("put `time_limit = \"{}\"` in problem.toml", show_limit(limit));
            audit.report(weakness(format!("the time limit of {} is {fault}", show_limit(current))).with_remedy(remedy));
        }
        None => audit.report(weakness("no time limit has a margin on both sides".to_owned()).with_remedy(format!(
            "the limit must be {ACCEPTED_MARGIN} times what the accepted solution needs, and the slow one must need \
             {TOO_SLOW_MARGIN} times the limit; speed up the accepted solution, or add larger or harder tests"
        ))),
    }
    Some(TimeLimitFindings { current, slowest_accepted, fastest_too_slow, proposed })
}

/// Returns the current limit if it is within the range, and otherwise the nearest round one that is.
fn roundest_limit(current: Duration, least: Duration, most: Duration) -> Option<Duration> {
    let multiple_of = |step: u64| {
        let steps = |time: Duration| time.as_secs_f64() * 1000.0 / step as f64;
        let count = if current < least { steps(least).ceil() } else { steps(most).floor() };
        Duration::from_millis(count as u64 * step)
    };
    let round = [1000, 500, 100, 10].into_iter().map(multiple_of);
    [current].into_iter().chain(round).find(|limit| (least..=most).contains(limit) && !limit.is_zero())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    #[test]
    fn the_limit_is_kept_if_it_fits_and_is_otherwise_round() {
        for (current, least, most, proposed) in [
            (1000, 300, 9000, Some(1000)),
            (1000, 2400, 9000, Some(3000)),
            (1000, 1200, 1700, Some(1500)),
            (5000, 100, 470, Some(400)),
            (1000, 900, 800, None),
        ] {
            let [current, least, most] = [current, least, most].map(Duration::from_millis);
            assert_eq!(super::roundest_limit(current, least, most), proposed.map(Duration::from_millis));
        }
    }
}
