//! The document of `grader stress`.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Number;

use crate::base::files::display_path;
use crate::events::json::{CounterexampleJson, millis, number};
use crate::model::ShapedInput;
use crate::search::results::{CostlyInput, Growth, GrowthLaw, StressResult, UsualAnswer};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct StressJson<'a> {
    seed: u64,
    rounds: usize,
    uncompared_rounds: usize,
    /// The inputs that were taken to be invalid.
    skipped_rounds: usize,
    /// Whether too few inputs were tried for a search that found nothing to mean much.
    hardly_ran: bool,
    shaped_rounds: usize,
    has_reference: bool,
    usual_answer: Option<&'a UsualAnswer>,
    near_limit: bool,
    found_with: Option<ShapeJson>,
    growth: Option<GrowthJson<'a>>,
    time_limit_ms: Number,
    memory_limit_kib: u64,
    slowest: Option<CostlyInputJson<'a>>,
    most_memory: Option<CostlyInputJson<'a>>,
    /// The input of a TLE that the search went past.
    earlier_timeout: Option<CostlyInputJson<'a>>,
    /// The time that PyPy takes on the first input that was too slow for CPython, if it passes that.
    pypy_cpu_ms: Option<Number>,
    inferred_input: Option<String>,
    /// The statement's sentences that may restrict the input, and are not wholly in the inferred table.
    unread: &'a [String],
    counterexample: Option<CounterexampleJson<'a>>,
    saved: Option<String>,
    /// The compiler's warnings that could explain the counterexample.
    warnings: &'a [String],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ShapeJson {
    shape: String,
    seed: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct CostlyInputJson<'a> {
    cpu_ms: Number,
    memory_kib: u64,
    file: Cow<'a, str>,
    made_with: Option<ShapeJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct GrowthJson<'a> {
    variable: &'a str,
    other_variables: &'a [String],
    points: Vec<PointJson>,
    fit: Option<FitJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct PointJson {
    size: Number,
    cpu_ms: Number,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FitJson {
    exponent: Option<f64>,
    base: Option<f64>,
    predicted_size: Number,
    predicted_cpu_ms: f64,
}

impl<'a> StressJson<'a> {
    pub fn new(result: &'a StressResult) -> Self {
        Self {
            seed: result.seed,
            rounds: result.rounds,
            uncompared_rounds: result.uncompared,
            skipped_rounds: result.skipped,
            hardly_ran: result.has_hardly_run,
            shaped_rounds: result.shaped_rounds,
            has_reference: !result.lacks_a_reference,
            usual_answer: result.usual_answer.as_ref(),
            near_limit: result.is_near_a_limit(),
            found_with: result.origin.shaped().map(shape),
            growth: result.growth.as_ref().map(growth),
            time_limit_ms: millis(result.limits.time),
            memory_limit_kib: result.limits.memory.in_kib(),
            slowest: result.slowest.as_ref().map(costly_input),
            most_memory: result.most_memory.as_ref().map(costly_input),
            earlier_timeout: result.earlier_timeout.as_ref().map(costly_input),
            pypy_cpu_ms: result.time_with_pypy.map(millis),
            unread: result.inferred.as_ref().map_or(&[], |inferred| inferred.table.unread()),
            inferred_input: result.inferred.as_ref().map(|inferred| inferred.table.to_toml()),
            counterexample: result.counterexample.as_ref().map(CounterexampleJson::new),
            warnings: &result.warnings,
            saved: result.saved.as_deref().map(display_path),
        }
    }
}

fn shape(input: &ShapedInput) -> ShapeJson {
    ShapeJson { shape: input.shape.to_string(), seed: input.seed }
}

fn costly_input(input: &CostlyInput) -> CostlyInputJson<'_> {
    CostlyInputJson {
        cpu_ms: millis(input.usage.cpu),
        memory_kib: input.usage.memory.in_kib(),
        file: input.file.to_string_lossy(),
        made_with: input.shaped.as_ref().map(shape),
    }
}

fn growth(growth: &Growth) -> GrowthJson<'_> {
    // A size may be too large for a JSON integer.
    let size = |size: i128| Number::from_i128(size).unwrap_or_else(|| number(size as f64));
    let fit = growth.fit.as_ref().map(|fit| FitJson {
        exponent: if let GrowthLaw::Power(exponent) = fit.law { Some(exponent) } else { None },
        base: if let GrowthLaw::Exponential(base) = fit.law { Some(base) } else { None },
        predicted_size: size(fit.predicted_size),
        predicted_cpu_ms: (fit.predicted_seconds * 1000.0).round(),
    });
    let points = growth.points.iter().map(|&(at, cpu)| PointJson { size: size(at), cpu_ms: millis(cpu) });
    GrowthJson { variable: &growth.size, other_variables: &growth.others, points: points.collect(), fit }
}
