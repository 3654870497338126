//! Measures how a submission's time grows with the size of the input, after it has exceeded the time limit.
//!
//! It runs the submission on ever larger inputs like the one that was too slow, and fits a power or an exponential to
//! the times. A fit counts only if it is close, and if it predicts the timeout that was seen.

use std::time::{Duration, Instant};

use super::results::{Growth, GrowthFit, GrowthLaw};
use crate::base::Result;
use crate::inputs::{InputFormat, NamedSize, Shape};
use crate::judge::{DiffTester, TestData, TrialResult, Worker};
use crate::model::Failure;

/// Below this size, a timeout is more likely an endless loop than a slow algorithm.
const SMALLEST_SIZE: i128 = 10;
/// A size grows with the largest one if it is at most this many times smaller.
const SIMILAR_SIZES: i128 = 5;
/// A run is a measurement only if it takes this much longer than starting the program does.
const SHORTEST_TIME: Duration = Duration::from_millis(6);
const MAX_TOTAL_TIME: Duration = Duration::from_secs(6);
const LEAST_POINTS: usize = 4;
const MOST_POINTS: usize = 6;
/// The least coefficient of determination (R²) of a fit that counts.
const CLOSE_FIT: f64 = 0.98;
/// The slope of a fit may differ by this share from that of the last three points alone. A larger difference means that
/// the growth is changing, as when a hash table has been rebuilt.
const SLOPE_TOLERANCE: f64 = 0.2;
/// Growth that is faster than this power is taken to be exponential.
const HIGHEST_POWER: f64 = 6.5;
/// An exponential solution has usually run out of time by this size.
const LARGEST_EXPONENTIAL_SIZE: i128 = 64;

/// Returns `None` if too few runs took a measurable time.
pub fn measure(
    worker: &mut Worker<'_>,
    tester: &DiffTester<'_>,
    format: &InputFormat,
    failure: &Failure,
) -> Result<Option<Growth>> {
    let sizes = format.named_sizes(&failure.input);
    // Of equal sizes, the first in the format gives its name to the result.
    let Some(largest) =
        sizes.iter().rev().max_by_key(|size| size.value).filter(|largest| largest.value >= SMALLEST_SIZE)
    else {
        return Ok(None);
    };
    let grows = |size: &NamedSize| size.value >= largest.value / SIMILAR_SIZES;
    let growing: Vec<&str> = sizes.iter().filter(|size| grows(size)).map(|size| size.name.as_str()).collect();
    // A shape is made anew at each size. Any other input is thinned out or, if that would make it invalid, is replaced
    // with uniform inputs of its proportions.
    let (seed, shape) = failure.origin.shaped().map_or((0, Shape::default()), |it| (it.seed, it.shape.clone()));
    let is_thinned = failure.origin.shaped().is_none() && format.thinned(&failure.input, &growing, 0.5).is_some();
    let smaller_input = |factor: f64| {
        if is_thinned {
            return format.thinned(&failure.input, &growing, factor);
        }
        let scaled =
            |size: &NamedSize| if grows(size) { (size.value as f64 * factor).round() as i128 } else { size.value };
        let shape = sizes.iter().fold(shape.clone(), |shape, size| shape.with_number(&size.name, scaled(size)));
        format.generate_shaped(seed, &shape)
    };
    // The quickest run shows how long the program takes just to start.
    let mut points = Vec::<(i128, Duration)>::new();
    let mut startup = tester.limits.time;
    let started = Instant::now();
    let mut next = 2;
    while next < largest.value && started.elapsed() < MAX_TOTAL_TIME {
        let Some(text) = smaller_input(next as f64 / largest.value as f64) else {
            next = next_size(next, &points, startup, largest.value);
            continue;
        };
        let input = TestData::of_bytes(&text)?;
        let TrialResult::Passed { usage, .. } =
            tester.trial(worker, "a smaller input", &input, None, &worker.engine.cancel)?
        else {
            break;
        };
        // The constraints may have moved the size from the one that was asked for.
        let size =
            format.named_sizes(&text).into_iter().find(|size| size.name == largest.name).map_or(0, |size| size.value);
        startup = startup.min(usage.cpu);
        // Points that are close together would show more noise than growth.
        let is_well_above =
            |&(last, time): &(i128, Duration)| size > last && usage.cpu - startup >= (time - startup) * 4 / 3;
        if usage.cpu >= startup * 3 / 2 + SHORTEST_TIME && points.last().is_none_or(is_well_above) {
            points.push((size, usage.cpu));
        }
        if usage.cpu > tester.limits.time / 2 {
            break;
        }
        next = next_size(next, &points, startup, largest.value);
    }
    points.drain(..points.len().saturating_sub(MOST_POINTS));
    let others: Vec<String> =
        growing.iter().filter(|name| **name != largest.name).map(|name| name.to_string()).collect();
    // Several sizes may not be able to reach their bounds together.
    let predicted_size = largest.bound.filter(|_| others.is_empty()).unwrap_or(largest.value);
    // The smallest sizes are left out if they follow another law than the largest.
    let fit = (0..points.len())
        .find_map(|first| fit(&points[first..], startup, largest.value, tester.limits.time, predicted_size));
    Ok((points.len() >= LEAST_POINTS - 1).then(|| Growth { size: largest.name.clone(), others, points, fit }))
}

/// Returns the size at which the time should be about twice that of the last point.
fn next_size(size: i128, points: &[(i128, Duration)], startup: Duration, failing_size: i128) -> i128 {
    let factor = match points {
        [.., (earlier, before), (later, after)] => {
            let doublings = (*after - startup).div_duration_f64(*before - startup).log2();
            (*later as f64 / *earlier as f64).powf(1.0 / doublings.max(0.1)).min(2.0)
        }
        // An exponential solution goes from no time to too much as the size rises by just a few, so it rises by 1.
        _ if size < LARGEST_EXPONENTIAL_SIZE && failing_size < 20 * LARGEST_EXPONENTIAL_SIZE => 1.0,
        [_] => 1.4,
        [] => 2.0,
    };
    // The size is rounded up to two digits, which are easier to read.
    let next = ((size as f64 * factor) as i128).max(size + 1);
    let unit = 10i128.pow(next.ilog10().saturating_sub(1));
    (next + unit - 1) / unit * unit
}

/// Fits a law to the points, and predicts the time at `predicted_size`. Returns `None` if the fit is poor, or if it
/// does not explain why `failing_size` exceeded the limit.
fn fit(
    points: &[(i128, Duration)],
    startup: Duration,
    failing_size: i128,
    limit: Duration,
    predicted_size: i128,
) -> Option<GrowthFit> {
    let &(last_size, last_time) = points.last().filter(|_| points.len() >= LEAST_POINTS)?;
    let slope_against = |scale: fn(f64) -> f64| {
        let logarithms = points.iter().map(|&(size, time)| (scale(size as f64), (time - startup).as_secs_f64().ln()));
        let logarithms: Vec<(f64, f64)> = logarithms.collect();
        let (slope, latest) = (close_slope(&logarithms)?, close_slope(&logarithms[logarithms.len() - 3..])?);
        ((latest - slope).abs() <= SLOPE_TOLERANCE * slope).then_some(slope)
    };
    let law = match slope_against(f64::ln) {
        Some(exponent) if exponent <= HIGHEST_POWER => GrowthLaw::Power(exponent),
        _ if last_size < 3 * LARGEST_EXPONENTIAL_SIZE => GrowthLaw::Exponential(slope_against(|size| size)?.exp()),
        _ => return None,
    };
    let seconds_at = |size: i128| {
        let factor = match law {
            GrowthLaw::Power(exponent) => (size as f64 / last_size as f64).powf(exponent),
            GrowthLaw::Exponential(base) => base.powf((size - last_size) as f64),
        };
        startup.as_secs_f64() + (last_time - startup).as_secs_f64() * factor
    };
    let explains_the_timeout = seconds_at(failing_size) >= 0.75 * limit.as_secs_f64();
    explains_the_timeout.then(|| GrowthFit { law, predicted_size, predicted_seconds: seconds_at(predicted_size) })
}

/// Returns the slope of the least-squares line through the points, if it rises and they lie close to it.
fn close_slope(points: &[(f64, f64)]) -> Option<f64> {
    let mean =
        |term: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(x, y)| term(x, y)).sum::<f64>() / points.len() as f64;
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let (variance_x, variance_y) = (mean(&|x, _| (x - mean_x).powi(2)), mean(&|_, y| (y - mean_y).powi(2)));
    let covariance = mean(&|x, y| (x - mean_x) * (y - mean_y));
    (covariance > 0.0 && covariance.powi(2) >= CLOSE_FIT * variance_x * variance_y).then(|| covariance / variance_x)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STARTUP: Duration = Duration::from_millis(20);

    fn fit_to(sizes: &[i128], seconds: impl Fn(f64) -> f64, failing_size: i128) -> Option<GrowthFit> {
        let point = |&size: &i128| (size, STARTUP + Duration::from_secs_f64(seconds(size as f64)));
        fit(&sizes.iter().map(point).collect::<Vec<_>>(), STARTUP, failing_size, Duration::from_secs(1), failing_size)
    }

    #[test]
    fn a_power_and_an_exponential_are_told_apart() {
        let square = fit_to(&[5000, 7000, 10_000, 20_000], |n| n * n / 1e9, 200_000).unwrap();
        assert!(matches!(square.law, GrowthLaw::Power(exponent) if (exponent - 2.0).abs() < 0.01));
        assert!((square.predicted_seconds - 40.02).abs() < 0.1);
        let doubling = fit_to(&[24, 25, 26, 27, 28], |n| n.exp2() / 1e9, 40).unwrap();
        assert!(matches!(doubling.law, GrowthLaw::Exponential(base) if (base - 2.0).abs() < 0.01));
    }

    #[test]
    fn nothing_is_claimed_without_a_close_fit_that_explains_the_timeout() {
        let sizes = [1000, 2000, 4000, 8000, 16_000];
        assert!(fit_to(&sizes, |n| if n == 4000.0 { 0.4 } else { n / 1e5 }, 200_000).is_none());
        assert!(fit_to(&sizes[..3], |n| n * n / 1e9, 200_000).is_none());
        assert!(fit_to(&sizes, |n| n / 1e6, 200_000).is_none());
    }
}
