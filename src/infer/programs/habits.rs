//! What contestants call their types, streams and helpers.

use crate::source::Expr;

/// Whether the name suits a contestant's helper that reads one number. `init` and `input` usually read more.
pub fn is_named_like_a_reader(function: &str) -> bool {
    ["read", "next", "scan", "in", "rd", "get"].iter().any(|start| function.starts_with(start))
        && !matches!(function, "init" | "input")
}

/// Whether the function reads raw bytes. A helper that calls one is taken to read one number.
pub fn reads_bytes(function: &str) -> bool {
    matches!(function, "getchar" | "getchar_unlocked" | "getc" | "fread" | "read" | "readByte")
}

pub fn converts_to_number(function: &str) -> bool {
    ["int", "float", "parseInt", "parseLong", "parseDouble", "valueOf", "toInt", "toLong", "toDouble", "stoi"]
        .contains(&function)
}

/// Whether the leftmost operand of a chain of `>>` is an input stream.
pub fn is_input_stream(node: &Expr) -> bool {
    match node {
        Expr::Name(name) => name == "cin" || name == "fin",
        Expr::Binary { operator, left, .. } => operator == ">>" && is_input_stream(left),
        _ => false,
    }
}

/// Returns whether a C++ or Java type holds text, or `None` if its name does not tell.
pub fn holds_text(type_name: &str) -> Option<bool> {
    let has = |words: &[&str]| words.iter().any(|word| type_name.contains(word));
    match (has(&["string", "String", "char"]), has(&["int", "long", "ll", "double", "float", "short"])) {
        (true, false) => Some(true),
        (false, true) => Some(false),
        _ => None,
    }
}

pub fn is_64_bits(type_name: &str) -> bool {
    ["long", "ll", "LL", "64"].iter().any(|word| type_name.contains(word))
}
