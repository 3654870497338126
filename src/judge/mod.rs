//! Judges a program on a test to get a verdict, and combines the verdicts into a submission's result.
//!
//! An `Engine` holds what all threads share, and each thread runs programs through its own `Worker`. A
//! `PreparedProblem` supplies the inputs, the answers and the problem's own compiled programs, making each when it is
//! first needed. A `Case` is one input with its answer. Running a program on it gives a `Judgement`, which becomes a
//! `TestResult`, and a `Scoresheet` turns those results into scores.
//!
//! The "answer" is the expected output, and the "output" is what the judged program wrote. The "reference" is the
//! problem's model solution. A "helper" is any other program of the problem, such as a generator or a validator, and a
//! "referee" is a checker or an interactor. A "share" is the fraction of a test's points that was earned, from 0 to 1.

mod answers;
mod attached;
mod bad_ending;
mod cache_paths;
mod case;
mod causes;
mod checker;
mod classify;
pub mod compare;
mod debugger;
mod dialogue;
mod diff_tester;
mod engine;
pub mod environment;
mod exception;
mod exclusive_run;
mod file_io;
mod glance;
mod hints;
mod interaction;
mod judgement;
mod kattis_graders;
mod mutants;
mod new_test;
mod own_programs;
mod prepared;
mod prompting;
mod referee;
mod sanitizer;
pub mod schedule;
mod scoresheet;
mod self_check;
mod source_hints;
mod streams;
mod test_data;
mod trust;
mod usual_answers;
mod validation;
mod warm;

pub use self::attached::{AttachedInput, AttachedRun, Sink};
pub use self::case::{Case, TextsKept, judge_test, run_unanswered};
pub use self::causes::cause_of_crash;
pub use self::classify::RunLimits;
pub use self::debugger::{Debugger, Launch};
pub use self::diff_tester::{Answer, DiffTester, Objection, TrialResult, attach_files_to_error};
pub use self::engine::{Engine, Worker};
pub use self::exception::line_of_crash;
pub use self::glance::{Example, Glance};
pub use self::kattis_graders::apply_graders;
pub use self::mutants::{Original, Share, SharedBuild};
pub use self::new_test::{Name, NewTest, name_of_audit_test};
pub use self::prepared::PreparedProblem;
pub use self::scoresheet::{Scoresheet, SkipAfter};
pub use self::self_check::check_measurements;
pub use self::streams::typed_line;
pub use self::test_data::TestData;
pub use self::usual_answers::UsualAnswers;
pub use self::validation::NEW_INPUT;
pub use self::warm::Warmth;
