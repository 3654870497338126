//! Decides whether two gaps, which are runs of white space, count as the same.

use std::io::Read;

use super::cursor::{Cursor, is_space};

/// The differences allowed between two gaps. Every rule but `Exact` ignores carriage returns and the last gaps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GapRule {
    Any,
    Exact,
    Lines,
    SpaceBeforeNewline,
    NewlineAsSpace,
}

impl GapRule {
    /// Moves both cursors past their gaps, and says whether the gaps agree.
    #[inline]
    pub fn consume_gaps<R: Read>(self, a: &mut Cursor<R>, b: &mut Cursor<R>) -> bool {
        let agree = match self {
            Self::Any => true,
            Self::Exact => same_bytes(a, b, |cursor| take_if(cursor, is_space)),
            Self::Lines => same_lines(a, b),
            Self::NewlineAsSpace => same_bytes(a, b, |cursor| {
                take_skipping_cr(cursor, is_space).map(|byte| if byte == b'\n' { b' ' } else { byte })
            }),
            Self::SpaceBeforeNewline => same_bytes(a, b, |cursor| match take_skipping_cr(cursor, is_space) {
                Some(b' ') => take_skipping_cr(cursor, |byte| byte == b'\n').or(Some(b' ')),
                other => other,
            }),
        };
        a.skip_while(is_space);
        b.skip_while(is_space);
        agree || (self != Self::Exact && a.peek().is_none() && b.peek().is_none())
    }
}

/// Whether both gaps have the same number of line ends, and the same white space after the last of them.
#[inline]
fn same_lines<R: Read>(a: &mut Cursor<R>, b: &mut Cursor<R>) -> bool {
    let within_line = |byte: u8| byte != b'\n' && is_space(byte);
    loop {
        let agree = same_bytes(a, b, |cursor| take_skipping_cr(cursor, within_line));
        a.skip_while(within_line);
        b.skip_while(within_line);
        match [take_if(a, |byte| byte == b'\n'), take_if(b, |byte| byte == b'\n')] {
            [Some(_), Some(_)] => {}
            [None, None] => return agree,
            _ => return false,
        }
    }
}

#[inline]
fn same_bytes<R: Read>(a: &mut Cursor<R>, b: &mut Cursor<R>, next: impl Fn(&mut Cursor<R>) -> Option<u8>) -> bool {
    loop {
        match (next(a), next(b)) {
            (None, None) => return true,
            (x, y) if x != y => return false,
            _ => {}
        }
    }
}

#[inline]
fn take_if<R: Read>(cursor: &mut Cursor<R>, wanted: impl Fn(u8) -> bool) -> Option<u8> {
    let byte = cursor.peek().filter(|&byte| wanted(byte))?;
    cursor.advance(1);
    Some(byte)
}

#[inline]
fn take_skipping_cr<R: Read>(cursor: &mut Cursor<R>, wanted: impl Fn(u8) -> bool) -> Option<u8> {
    cursor.skip_while(|byte| byte == b'\r');
    take_if(cursor, wanted)
}
