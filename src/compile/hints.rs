//! Explaining compile errors that the compiler explains badly.

/// Characters that come along with code pasted from a web page or a word processor.
const PASTED: [(char, &str); 12] = [
    ('\u{a0}', "a no-break space"),
    ('\u{200b}', "a zero-width space"),
    ('\u{feff}', "a zero-width no-break space"),
    ('\u{3000}', "an ideographic space"),
    ('\u{2003}', "an em space"),
    ('“', "a curly quote"),
    ('”', "a curly quote"),
    ('‘', "a curly quote"),
    ('’', "a curly quote"),
    ('–', "an en dash"),
    ('−', "a minus sign"),
    ('；', "a full-width semicolon"),
];

/// Such a character is harmless in a comment, so only lines that the compiler complains of count.
pub fn pasted_character(source: &[u8], complaint: &str) -> Option<String> {
    let is_mentioned = |line: usize| {
        [format!(":{line}:"), format!(":{line}\n"), format!("line {line}\n"), format!("line {line})")]
            .iter()
            .any(|mention| complaint.contains(mention))
    };
    String::from_utf8_lossy(source).lines().zip(1..).find_map(|(text, line)| {
        let code = text.split("//").next().unwrap_or(text);
        let (character, name) = code.chars().find_map(|c| PASTED.iter().find(|(pasted, _)| *pasted == c))?;
        is_mentioned(line).then(|| {
            format!(
                "line {line} has {name} (U+{:04X}), which often comes with pasted code: retype it",
                u32::from(*character)
            )
        })
    })
}
