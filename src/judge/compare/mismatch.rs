//! Records where the expected output and a program's output first differ, and how.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MismatchKind {
    /// Two tokens differ, or one stream has more tokens than the other.
    Token,
    /// The tokens agree, but the white space between them does not.
    Layout,
    /// The order does not matter, and the output has a line or a token of this many bytes that is not expected.
    Unexpected(usize),
    /// The order does not matter, and an expected line or token of this many bytes is not in the output.
    Missing(usize),
}

/// The byte offsets at which the differing tokens or gaps begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub kind: MismatchKind,
    pub expected_at: u64,
    pub output_at: u64,
}
