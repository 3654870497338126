//! Builds changed versions of a program. Many mutants share one build where they can.

use std::sync::Arc;
use std::time::Duration;

use super::{Engine, Worker};
use crate::base::Result;
use crate::compile::{self, Build, Runnable};
use crate::model::{Profile, Program};
use crate::source::weaving::mutants::{CHOOSER, PATIENCE};
use crate::source::{Mutation, Source};

/// Each build that fails names some of the mutants that do not compile.
const TRIES_TO_BUILD_TOGETHER: usize = 5;

/// A program whose main file can be replaced.
pub struct Original<'a> {
    pub source: Source,
    program: &'a Program,
    profile: &'a Profile,
    is_trusted: bool,
}

/// One build that holds several mutants. The copies may have changed the program, as by making each call take more of
/// the stack, so check that `original` still does what it should.
pub struct SharedBuild {
    program: Arc<Runnable>,
    /// One for each of the mutations, in their order.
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
    pub fn build_as(&self, worker: &mut Worker<'_>, text: String) -> Result<Build> {
        let mut profile = self.profile.clone();
        profile.additions.generated_files.insert(0, (self.program.path().map(Into::into).unwrap_or_default(), text));
        profile.additions.has_a_mutant = true;
        worker.build(self.program, &profile, self.is_trusted)
    }

    /// Returns `None` if there are errors that no mutant can be blamed for.
    pub fn build_together(&self, worker: &mut Worker<'_>, mutations: &[&Mutation]) -> Result<Option<SharedBuild>> {
        let mut shares = vec![Share::None; mutations.len()];
        let mut left: Vec<usize> = (0..mutations.len()).collect();
        for _ in 0..TRIES_TO_BUILD_TOGETHER {
            let combined = self.source.with_all(&left.iter().map(|&index| mutations[index]).collect::<Vec<_>>());
            let numbered = left.iter().zip(&combined.numbers).filter_map(|(&index, &number)| Some((index, number?)));
            let error = match self.build_as(worker, combined.text.clone())? {
                Build::Ready(program) => {
                    numbered.for_each(|(index, number)| shares[index] = Share::Number(number));
                    return Ok(Some(SharedBuild { program, shares }));
                }
                Build::Refused(error) => error,
            };
            let refused = combined.mutants_in(&error.lines);
            debug!("{} of {} mutants do not compile: {}", refused.len(), left.len(), error.message);
            numbered
                .filter(|(_, it)| refused.contains(it))
                .for_each(|(index, _)| shares[index] = Share::DoesNotCompile);
            let count = left.len();
            left.retain(|&index| match refused.is_empty() {
                true => !self.source.may_change_the_flow(mutations[index]),
                false => shares[index] != Share::DoesNotCompile,
            });
            if left.len() == count {
                break;
            }
        }
        debug!("the mutants could not be built into one program");
        Ok(None)
    }
}

impl SharedBuild {
    pub fn original(&self) -> Runnable {
        self.program.with_variables(vec![(CHOOSER, "-1".to_owned()), (PATIENCE, "0".to_owned())])
    }

    /// With some `patience`, a mutant that runs warm ends itself after that long, and so spares its interpreter.
    pub fn mutant(&self, number: usize, patience: Option<Duration>) -> Runnable {
        let patience = patience.unwrap_or_default().as_millis().to_string();
        self.program.with_variables(vec![(CHOOSER, number.to_string()), (PATIENCE, patience)])
    }
}
