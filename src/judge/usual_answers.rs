//! Tells whether a reference's answer looks like one to a valid input. It is used only where the input format is a
//! guess. On an input that breaks the problem's promises, such as "every city can be reached", a correct solution often
//! prints nothing, or prints the number that stands for infinity in its source.

use std::collections::HashSet;

use super::TestData;
use crate::base::{Context, Result, files};

/// Only this much of an answer or an input is searched for infinities.
const BYTES_SEARCHED: usize = 1024 * 1024;
/// The usual infinities, apart from round numbers: the limits of integer types, and repeats of `0x3f`.
const INFINITIES: [&str; 7] =
    ["inf", "987654321", "1061109567", "2147483647", "2147483648", "4557430888798830399", "9223372036854775807"];

#[derive(Clone, Default)]
pub struct UsualAnswers {
    may_be_empty: bool,
    infinities: HashSet<Vec<u8>>,
}

impl UsualAnswers {
    pub fn learn_from(&mut self, answer: &TestData) -> Result<()> {
        self.may_be_empty |= answer.size()?.0 == 0;
        self.infinities.extend(infinities_in(answer)?);
        Ok(())
    }

    pub fn includes(&self, answer: &TestData, input: &TestData) -> Result<bool> {
        let mut unusual = &infinities_in(answer)? - &self.infinities;
        if !unusual.is_empty() {
            unusual = &unusual - &infinities_in(input)?;
        }
        Ok(unusual.is_empty() && (self.may_be_empty || answer.size()?.0 > 0))
    }
}

fn infinities_in(data: &TestData) -> Result<HashSet<Vec<u8>>> {
    let text = files::read_range(&*data.shared()?, 0, BYTES_SEARCHED).trying_to("read a test")?;
    let tokens = text.split(|byte| byte.is_ascii_whitespace() || *byte == b'-');
    let is_round_and_huge = |token: &[u8]| token.len() >= 10 && token[1..].iter().all(|&digit| digit == b'0');
    let is_infinity =
        |token: &&[u8]| is_round_and_huge(token) || INFINITIES.iter().any(|known| known.as_bytes() == *token);
    Ok(tokens.filter(is_infinity).map(<[u8]>::to_vec).collect())
}
