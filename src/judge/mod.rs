//! One program on one test to a verdict, and many verdicts to a result.

mod answers;
mod bench;
mod case;
mod checker;
mod data;
mod dialogue;
mod duel;
mod engine;
mod exception;
mod file_io;
mod finding;
mod gate;
mod grading;
mod hints;
mod interaction;
mod own_programs;
mod referee;
mod ruling;
mod sanitizer;
mod scoresheet;
mod validation;

pub use self::bench::Bench;
pub use self::case::judge_test;
pub use self::data::Data;
pub use self::duel::{Answer, Bout, Duel, with_files};
pub use self::engine::{Engine, Worker};
pub use self::grading::apply_graders;
pub use self::ruling::Allowance;
pub use self::scoresheet::{Scoresheet, Stop};
