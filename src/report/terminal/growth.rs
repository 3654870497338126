//! Shows how the time of a slow submission grows with the size of the input, as a sentence and a bar chart.

use super::page::{CYAN, DIM, PLAIN, Page, label, plain, styled};
use crate::base::text::list;
use crate::base::units::show_time;
use crate::search::results::{Growth, GrowthLaw};

const LONGEST_BAR: f64 = 30.0;

pub fn growth(page: &mut Page, Growth { size, others, points, fit }: &Growth) {
    let Some(&(last_size, last_time)) = points.last() else { return };
    let claim = fit.as_ref().map_or("these times fit no simple law, so nothing is predicted".to_owned(), |fit| {
        let measured = format!("{} at {size} = {}", show_time(last_time), grouped(last_size));
        let predicted = format!("{} at {}", rough_time(fit.predicted_seconds), grouped(fit.predicted_size));
        format!("about {}: {measured}, so {predicted}", formula(size, fit.law))
    });
    page.detail("growth", PLAIN, claim);
    let longest = points.iter().map(|&(_, time)| time).max().unwrap_or(last_time);
    let row = |&(value, time): &(i128, std::time::Duration)| {
        let bar = "█".repeat((LONGEST_BAR * time.div_duration_f64(longest)).ceil() as usize);
        vec![plain(format!("{size} = {}", grouped(value))).right(), plain(show_time(time)).right(), styled(CYAN, bar)]
    };
    page.table(&" ".repeat(label("").width()), points.iter().map(row).collect());
    if !others.is_empty() {
        page.detail("", DIM, format!("{} grew in proportion to {size}", list(others)));
    }
}

/// Writes a law as in `N²`. An exponent is rounded to a half, since the measurements cannot tell more.
fn formula(size: &str, law: GrowthLaw) -> String {
    match law {
        GrowthLaw::Power(exponent) => match (2.0 * exponent).round() as u32 {
            0..=1 => format!("√{size}"),
            2 => format!("linear in {size}"),
            3 => format!("{size}√{size}"),
            4 => format!("{size}²"),
            6 => format!("{size}³"),
            halves => format!("{size}^{}", f64::from(halves) / 2.0),
        },
        GrowthLaw::Exponential(base) => format!("{}^{size}", (10.0 * base).round() / 10.0),
    }
}

fn rough_time(seconds: f64) -> String {
    match seconds {
        ..9.5 => format!("about {seconds:.1} s"),
        ..120.0 => format!("about {seconds:.0} s"),
        ..7200.0 => format!("about {:.0} minutes", seconds / 60.0),
        ..172_800.0 => format!("about {:.0} hours", seconds / 3600.0),
        _ => "days or more".to_owned(),
    }
}

/// Writes a positive number with a comma between thousands.
fn grouped(number: i128) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
