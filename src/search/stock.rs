//! Lays in a stock of valid inputs with their answers, on which many programs can then be tried.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::engine::{Search, ShapeUse};
use super::formats::{gather_evidence, inferred_inputs};
use super::goals::new_tests::{CollectTests, Obstacle};
use super::hash_of_tokens;
use super::inferred::{InferredFormats, learn_from_reference};
use super::shrinking::{Shrinking, ShrinkingFormat};
use super::sources::InputSource;
use super::steering::{AllowedShapes, Budget};
use crate::base::{Diagnostic, Result, files, sync};
use crate::events::Event;
use crate::infer::Boldness;
use crate::inputs::levels;
use crate::judge::schedule::WorkerPool;
use crate::judge::{Answer, DiffTester, Example, NEW_INPUT, PreparedProblem, TestData, Warmth, Worker};
use crate::model::Failure;

const SMALL_INPUTS: Budget = Budget { time: Some(Duration::from_secs(3)), rounds: Some(3000) };
const LARGE_INPUTS: Budget = Budget { time: Some(Duration::from_secs(1)), rounds: Some(10) };
/// A reference that is slow to start gets up to this many times as long, until there are `FEW_INPUTS`.
const MAX_TURNS: usize = 3;
const FEW_INPUTS: usize = 200;
/// An input and its answer together have at most this many bytes.
const SMALL: usize = 4096;
const LARGEST: usize = 2 << 20;
/// This many of the shortest inputs come first.
const TINIEST: usize = 16;
const TESTS_LEARNED_FROM: usize = 8;

pub struct Stock<'a> {
    /// Its submission is the reference.
    pub tester: DiffTester<'a>,
    /// Any first few are varied, with tiny inputs and rare answers among them.
    pub small: Vec<Example>,
    pub large: Vec<Example>,
    inferred: Option<InferredFormats>,
    ending: Ending,
}

/// Whether the problem's tests were saved with a final newline. A program may rely on that.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Always,
    Sometimes,
    Never,
}

impl<'a> Stock<'a> {
    pub fn collect(pool: &mut WorkerPool<'_>, prepared: &'a PreparedProblem) -> Result<Self> {
        let (problem, diagnostics) = (&prepared.problem, pool.engine.diagnostics);
        prepared.require_trusted_reference(pool.worker())?;
        let mut tester = DiffTester::new(prepared, prepared.reference(pool.worker())?.1, None);
        tester.sanitized_reference = prepared.sanitized_reference(pool.worker());
        let first_tests = Vec::from_iter(0..problem.tests.len().min(TESTS_LEARNED_FROM));
        let reference_time = learn_from_reference(pool, &mut tester, &first_tests)?;
        let mut inferred = None;
        if problem.must_infer_inputs() {
            let mut evidence = gather_evidence(problem, &[], None, diagnostics);
            let all = inferred_inputs(&mut evidence, &[Boldness::Cautious, Boldness::Likely], problem, diagnostics)?;
            inferred = Some(InferredFormats { evidence, all, reference_time });
        }
        tester.usual_answers.take_if(|_| inferred.is_none());
        let mut stock = Self { tester, small: Vec::new(), large: Vec::new(), inferred, ending: Ending::of(prepared) };
        let made = stock.search(pool)?;
        let answered = std::sync::Mutex::new(Vec::new());
        pool.find_first(made.len(), None, &mut |_| {}, |worker, index, _| {
            let in_form = |worker: &mut Worker<'_>| stock.in_the_form_of_the_tests(worker, made[index].clone());
            let example = worker.with_warmth(Warmth::ForPasses, in_form).0?;
            sync::lock(&answered).extend(example);
            Ok(None::<()>)
        })?;
        let size = |example: &Example| example.input.len() + example.answer.as_ref().map_or(0, Vec::len);
        (stock.small, stock.large) =
            std::mem::take(&mut *sync::lock(&answered)).into_iter().partition(|it| size(it) <= SMALL);
        stock.large.retain(|example| size(example) <= LARGEST);
        stock.large.sort_by_key(|example| std::cmp::Reverse(size(example)));
        stock.large = stock.large.chunks(stock.large.len().div_ceil(6).max(1)).map(|alike| alike[0].clone()).collect();
        put_varied_ones_first(&mut stock.small);
        Ok(stock)
    }

    fn search(&self, pool: &mut WorkerPool<'_>) -> Result<Vec<Example>> {
        let (prepared, engine) = (self.tester.prepared, pool.engine);
        let problem = &prepared.problem;
        let first_obstacle = std::sync::Once::new();
        let report = |input: &[u8], obstacle: Obstacle| {
            let (Obstacle::ReferenceFails(_, why) | Obstacle::RefereeFails(why)) = obstacle;
            if self.is_confirmed(input) && !first_obstacle.is_completed() {
                let file = files::display_path(&engine.keep_in_cache(input)?);
                let warning = Diagnostic::warning(format!("some inputs are not used, since they get no answer: {why}"));
                let warning = warning.in_file(&problem.source).help(format!("one is in {file}"));
                first_obstacle.call_once(|| engine.diagnostics.push(warning));
            }
            Ok(())
        };
        let goal = CollectTests::new(pool.worker(), prepared, Box::new(report))?;
        let inferred = self.inferred.iter().flat_map(|formats| {
            let [_, wide] = formats.for_following_up(formats.likeliest(), None);
            [formats.all[0].clone(), wide].map(|format| InputSource::Inferred(format, levels::small_scale))
        });
        let declared = problem.input.declared.clone().map(|input| InputSource::Declared(input, levels::small_scale));
        let generators = &problem.input.generators;
        let generated = (!generators.is_empty()).then(|| InputSource::Generators(generators.clone()));
        let search_of = |source: InputSource| {
            let mut search = Search::new(prepared, source, 0, ShapeUse::Steered);
            (search.is_tolerant, search.allowed_shapes) = (true, AllowedShapes::Small);
            search.start_steering(Budget { time: Some(Duration::from_secs(2)), rounds: Some(1000) });
            search
        };
        let mut searches: Vec<Search<'_>> =
            generated.into_iter().chain(inferred).chain(declared).map(search_of).collect();
        let activity = format!("making inputs for {}", problem.id);
        let on_tick = &mut |_| engine.report(Event::Progress { done: 0, total: 1, activity: &activity });
        let (count, mut made) = (searches.len(), Vec::new());
        let share = Budget {
            time: SMALL_INPUTS.time.map(|it| it / count as u32),
            rounds: SMALL_INPUTS.rounds.map(|it| it / count),
        };
        for turn in (0..MAX_TURNS * count).take_while(|turn| *turn < count || goal.valid_count() < FEW_INPUTS) {
            searches[turn % count].run(pool, &goal, share, on_tick)?;
            made.extend(goal.take().into_iter().filter(|it| it.input.len() + it.answer.len() <= LARGEST));
        }
        // Where the bounds are guesses, a large input is most likely invalid.
        let has_known_bounds = |it: &&mut Search<'_>| {
            it.source.format().is_some() && it.source.inferred().is_none_or(|it| !it.table.has_a_guessed_upper_bound())
        };
        if let Some(search) = searches.last_mut().filter(has_known_bounds) {
            search.allowed_shapes = AllowedShapes::FullSize;
            search.run(pool, &goal, LARGE_INPUTS, on_tick)?;
            made.extend(goal.take());
        }
        let made = made.into_iter().filter_map(Arc::into_inner);
        Ok(made.map(|it| Example::untried(NEW_INPUT, it.input, Some(it.answer))).collect())
    }

    /// Returns `None` if the answer is unusual, or depends on a final newline that some tests have and some lack.
    fn in_the_form_of_the_tests(&self, worker: &mut Worker<'_>, example: Example) -> Result<Option<Example>> {
        let data = |bytes: &[u8]| TestData::of_bytes(bytes);
        let answer = data(example.answer.as_deref().unwrap_or_default())?;
        let Some(bare) = example.input.strip_suffix(b"\n").filter(|_| self.ending != Ending::Always) else {
            let is_usual =
                self.tester.usual_answers.as_ref().map(|usual| usual.includes(&answer, &data(&example.input)?));
            return Ok(is_usual.unwrap_or(Ok(true))?.then_some(example));
        };
        let Answer::Given(own) = self.tester.answer(worker, NEW_INPUT, &data(bare)?, &worker.engine.cancel)? else {
            return Ok(None);
        };
        let own = own.bytes()?;
        let is_clear = self.ending == Ending::Never || hash_of_tokens(&own) == hash_of_tokens(&answer.bytes()?);
        Ok(is_clear.then(|| Example::untried(NEW_INPUT, bare.to_vec(), Some(own))))
    }

    /// A program passes a test if it does so with or without a final newline that the file lacks.
    pub fn other_form(&self, example: &Example) -> Option<Example> {
        let input = (!example.input.ends_with(b"\n")).then(|| [&example.input[..], b"\n"].concat())?;
        Some(Example { input, ..example.clone() })
    }

    pub fn is_confirmed(&self, input: &[u8]) -> bool {
        let with_newline = [input.strip_suffix(b"\n").unwrap_or(input), b"\n"].concat();
        self.tester.prepared.problem.can_validate_inputs()
            || self.inferred.as_ref().is_none_or(|formats| formats.confirms(&with_newline))
    }

    /// Where no format could be inferred, each input is a test with a few values changed.
    pub fn varies_the_tests(&self) -> bool {
        self.inferred.as_ref().is_some_and(|formats| formats.likeliest().boldness == Boldness::Cautious)
    }

    /// Returns a smaller input on which the tester's submission fails in the same way, if there is a format for that.
    pub fn shrunk(
        &self,
        pool: &mut WorkerPool<'_>,
        tester: &DiffTester<'_>,
        mut failure: Failure,
        time: Duration,
    ) -> Result<Option<Example>> {
        failure.input.extend((!failure.input.ends_with(b"\n")).then_some(b'\n'));
        let narrowed =
            self.inferred.as_ref().map(|it| (it.for_shrinking(it.likeliest(), &failure.input), it.likeliest()));
        let format = match (&tester.prepared.problem.input.declared, &narrowed) {
            (Some(declared), _) => ShrinkingFormat::Declared(&declared.format),
            (_, Some((narrowed, likeliest))) => ShrinkingFormat::Inferred(&narrowed.input.format, &likeliest.table),
            _ => return Ok(None),
        };
        let startup = failure.result.usage.map_or(Duration::ZERO, |usage| usage.cpu.min(tester.limits.time / 10));
        let best = Shrinking { tester, format, startup, time }.smallest(pool, failure, &|_| {})?.best;
        let (worker, data) = (pool.worker(), TestData::of_bytes(&best.input)?);
        let Answer::Given(answer) = self.tester.answer(worker, NEW_INPUT, &data, &worker.engine.cancel)? else {
            return Ok(None);
        };
        let example = Example::untried(NEW_INPUT, best.input, Some(answer.bytes()?));
        if tester.prepared.is_valid(worker, &example.input)? {
            self.in_the_form_of_the_tests(worker, example)
        } else {
            Ok(None)
        }
    }
}

impl Ending {
    fn of(prepared: &PreparedProblem) -> Self {
        let last_byte = |file: &std::path::PathBuf| {
            let file = std::fs::File::open(file).ok()?;
            files::read_range(&file, file.metadata().ok()?.len().checked_sub(1)?, 1).ok()?.pop()
        };
        let ends: Vec<u8> = prepared.problem.tests.iter().filter_map(|it| last_byte(it.input_file.as_ref()?)).collect();
        match ends.iter().filter(|&&byte| byte == b'\n').count() {
            count if count == ends.len() => Self::Always,
            0 => Self::Never,
            _ => Self::Sometimes,
        }
    }
}

fn put_varied_ones_first(examples: &mut Vec<Example>) {
    examples.sort_by(|a, b| (a.input.len(), &a.input).cmp(&(b.input.len(), &b.input)));
    let mut rest = examples.split_off(TINIEST.min(examples.len()));
    rest.sort_by_cached_key(|example| hash_of_tokens(&example.input).leading_bits());
    // An answer's second input waits until every other answer has had its first.
    let mut times_seen = HashMap::new();
    let turn_of = |example: Example| {
        let times = times_seen.entry(example.answer.clone()).or_insert(0);
        *times += 1;
        (*times, example)
    };
    let mut rest: Vec<(usize, Example)> = rest.into_iter().map(turn_of).collect();
    rest.sort_by_key(|(turn, _)| *turn);
    examples.extend(rest.into_iter().map(|(_, example)| example));
}
