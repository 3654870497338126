//! Builds changed versions of a program. Many mutants share one build where they can.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Engine, Worker};
use crate::base::Result;
use crate::compile::{self, Build, Runnable};
use crate::model::{Profile, Program};
use crate::source::weaving::mutants::{CHOOSER, PATIENCE};
use crate::source::{Edit, Source};

/// Each build that fails names some of the mutants that do not compile.
const TRIES_TO_BUILD_TOGETHER: usize = 5;
/// Once begun, this many are made even after the deadline, since giving up would waste the first.
const USUAL_TRIES: usize = 3;

/// A program whose main file can be replaced.
pub struct Original<'a> {
    pub source: Source,
    program: &'a Program,
    profile: &'a Profile,
    is_trusted: bool,
}

/// One build that holds several mutants. The copies may have changed the program, as by making each call take more of
/// the stack, so check that the original in it still does what it should.
pub struct SharedBuild {
    program: Arc<Runnable>,
    /// One for each of the edits, in their order.
    pub shares: Vec<Share>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    Number(usize),
    DoesNotCompile,
    /// It has to be built alone.
    None,
}

impl<'a> Original<'a> {
    /// Returns `None` unless the program is a source file in a language that has a grammar.
    pub fn of(engine: &Engine<'_>, program: &'a Program, profile: &'a Profile, is_trusted: bool) -> Option<Self> {
        let language = compile::language_of(program, profile).ok()??;
        let syntax = language.syntax_of(program.path().filter(|path| path.is_file())?);
        let access = engine.file_access_for(program, is_trusted);
        let (_, text) = compile::source_texts(program, profile, access).ok()?.into_iter().next()?;
        let source = Source::new(String::from_utf8_lossy(&text).as_bytes(), syntax);
        syntax.has_a_grammar().then_some(Self { source, program, profile, is_trusted })
    }

    /// The build reads `text` in place of the main file, so the program still finds its other files.
    fn build_as(&self, worker: &mut Worker<'_>, text: String) -> Result<Build> {
        let mut profile = self.profile.clone();
        profile.additions.generated_files.insert(0, (self.program.path().map(Into::into).unwrap_or_default(), text));
        profile.additions.has_a_mutant = true;
        worker.build(self.program, &profile, self.is_trusted)
    }

    /// Works like `build_as`, but returns `None` if the text does not compile.
    pub fn built_as(&self, worker: &mut Worker<'_>, text: String) -> Result<Option<Arc<Runnable>>> {
        Ok(match self.build_as(worker, text)? {
            Build::Ready(program) => Some(program),
            Build::Refused(error) => {
                debug!("a changed program does not compile: {}", error.message);
                None
            }
        })
    }

    /// Returns `None` if there are errors that no mutant can be blamed for, or once the deadline has passed.
    pub fn build_together(
        &self,
        worker: &mut Worker<'_>,
        edits: &[&Edit],
        can_stop_itself: bool,
        deadline: Instant,
    ) -> Result<Option<SharedBuild>> {
        let mut shares = vec![Share::None; edits.len()];
        let mut left: Vec<usize> = (0..edits.len()).collect();
        let goes_on = |tries: &usize| (1..USUAL_TRIES).contains(tries) || Instant::now() < deadline;
        for _ in (0..TRIES_TO_BUILD_TOGETHER).take_while(goes_on) {
            let combined =
                self.source.with_all(&left.iter().map(|&index| edits[index]).collect::<Vec<_>>(), can_stop_itself);
            let numbered = left.iter().zip(&combined.numbers).filter_map(|(&index, &number)| Some((index, number?)));
            let error = match self.build_as(worker, combined.text.clone())? {
                Build::Ready(program) => {
                    numbered.for_each(|(index, number)| shares[index] = Share::Number(number));
                    return Ok(Some(SharedBuild { program, shares }));
                }
                Build::Refused(error) => error,
            };
            let mut refused = combined.mutants_in(&error.lines);
            // A mutant that drops an assignment causes errors wherever the variable is used, in other mutants too.
            if self.source.must_assign_before_use()
                && error.lines.iter().any(|&line| combined.mutants_in(&[line]).is_empty())
                && left.iter().any(|&index| self.source.may_change_the_flow(edits[index]))
            {
                refused.clear();
            }
            debug!("{} of {} mutants do not compile: {}", refused.len(), left.len(), error.message);
            let beside = combined.mutants_beside(&error.lines);
            let mut doubtful = Vec::new();
            for (index, number) in numbered {
                if refused.contains(&number) {
                    shares[index] = Share::DoesNotCompile;
                } else if refused.is_empty()
                    && (beside.contains(&number) || self.source.may_change_the_flow(edits[index]))
                {
                    doubtful.push(index);
                }
            }
            let count = left.len();
            left.retain(|index| shares[*index] != Share::DoesNotCompile && !doubtful.contains(index));
            if left.len() == count {
                break;
            }
        }
        debug!("the mutants could not be built into one program");
        Ok(None)
    }
}

impl SharedBuild {
    /// Returns the mutant of this number, or else the original. With some `patience`, a build that can stop itself does so
    /// after about that long, which is quicker than being killed and spares a warm interpreter.
    pub fn program(&self, number: Option<usize>, patience: Option<Duration>) -> Runnable {
        let number = number.map_or("-1".to_owned(), |number| number.to_string());
        self.program
            .with_variables(vec![(CHOOSER, number), (PATIENCE, patience.unwrap_or_default().as_millis().to_string())])
    }
}
