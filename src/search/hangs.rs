//! Remembers which inputs a program hangs on, so that their like does not use up a search.
//!
//! An input's first line usually has its sizes, and a hang usually comes from those, as with `N = 1`.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::base::{Context, Result, files, sync};
use crate::judge::TestData;

const TIMEOUTS_TO_GIVE_UP: usize = 3;
const LONGEST_FIRST_LINE: usize = 40;

/// For each first line, how often a run has timed out since one last did not.
#[derive(Default)]
pub struct Hangs(Mutex<HashMap<Vec<u8>, usize>>);

impl Hangs {
    pub fn is_expected_on(&self, input: &TestData) -> Result<bool> {
        Ok(sync::lock(&self.0).get(&first_line(input)?).is_some_and(|&count| count >= TIMEOUTS_TO_GIVE_UP))
    }

    pub fn note(&self, input: &TestData, has_timed_out: bool) -> Result<()> {
        let (line, mut counts) = (first_line(input)?, sync::lock(&self.0));
        match has_timed_out {
            true => *counts.entry(line).or_default() += 1,
            false => drop(counts.remove(&line)),
        }
        Ok(())
    }
}

fn first_line(input: &TestData) -> Result<Vec<u8>> {
    let start = files::read_range(&*input.shared()?, 0, LONGEST_FIRST_LINE).trying_to("read an input")?;
    Ok(start.into_iter().take_while(|&byte| byte != b'\n').collect())
}
