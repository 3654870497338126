//! One program on one test to a verdict, and many verdicts to a result.

mod bench;
mod case;
mod data;
mod engine;
mod gate;
mod ruling;
mod scoresheet;
mod symptoms;

pub use self::bench::Bench;
pub use self::case::judge_test;
pub use self::data::Data;
pub use self::engine::{Engine, Worker};
pub use self::scoresheet::Scoresheet;
