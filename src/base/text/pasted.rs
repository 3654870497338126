//! Recognises characters that come with text pasted from a web page or a word processor.

/// Names a character that looks like a space or is invisible, but that programs do not treat as a space.
pub fn invisible_character(c: char) -> Option<&'static str> {
    Some(match c {
        '\u{a0}' | '\u{202f}' => "a no-break space",
        '\u{2003}' => "an em space",
        '\u{2009}' | '\u{200a}' => "a thin space",
        '\u{1680}' | '\u{2000}'..='\u{2008}' | '\u{205f}' => "a typographic space",
        '\u{3000}' => "an ideographic space",
        '\u{200b}' | '\u{2060}' => "a zero-width space",
        '\u{feff}' => "a zero-width no-break space",
        '\u{200e}' | '\u{200f}' => "a direction mark",
        '\u{2028}' | '\u{2029}' => "a line separator",
        '\u{ad}' => "a soft hyphen",
        _ => return None,
    })
}

/// Describes a character that looks like an ASCII one or is invisible, as in `a thin space (U+2009)`.
pub fn pasted_character(c: char) -> Option<String> {
    let name = match c {
        '“' | '”' | '‘' | '’' => "a curly quote",
        '–' => "an en dash",
        '−' => "a minus sign",
        '；' => "a full-width semicolon",
        '＝' => "a full-width equals sign",
        _ => invisible_character(c)?,
    };
    Some(format!("{name} (U+{:04X})", u32::from(c)))
}

/// Returns a message about the first character that was probably pasted by accident. It calls the text `what`.
pub fn pasted_character_in_test(bytes: &[u8], what: &str) -> Option<String> {
    if bytes.is_ascii() {
        return None;
    }
    // Quotes and dashes can be real data, but a typeset minus sign cannot be read as part of a number.
    let is_suspect = |c: &char| invisible_character(*c).is_some() || *c == '−';
    let text = String::from_utf8_lossy(bytes);
    text.trim_start_matches('\u{feff}').lines().zip(1..).find_map(|(line, number)| {
        let character = pasted_character(line.chars().find(is_suspect)?)?;
        Some(format!("line {number} of {what} has {character}, which often comes with pasted text: retype it"))
    })
}
