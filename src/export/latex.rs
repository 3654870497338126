//! Writes pieces of LaTeX, which is the one form of a statement that every version and tool reads.

use regex_lite::Regex;

const END_OF_VERBATIM: &str = "\\end{verbatim}";

pub fn title(title: &str) -> String {
    let title = title.replace(char::is_control, " ");
    format!("%% plainproblemname: {title}\n\\problemname{{{}}}\n\n", escape(&title))
}

pub fn image(name: &str) -> String {
    format!("\\includegraphics[width=0.6\\textwidth]{{{name}}}")
}

pub fn start_of_link(url: &str) -> String {
    let url = url.replace('\\', "%5C").replace('{', "%7B").replace('}', "%7D").replace(' ', "%20");
    format!("\\href{{{}}}{{", url.replace('%', "\\%").replace('#', "\\#"))
}

pub fn start_of_numbered_list(first: u64, depth: usize) -> String {
    let counter = ["enumi", "enumii", "enumiii", "enumiv"][depth.min(3)];
    match first {
        1 => "\\begin{enumerate}\n".to_owned(),
        _ => format!("\\begin{{enumerate}}\n\\setcounter{{{counter}}}{{{}}}\n", first as i64 - 1),
    }
}

pub fn code_block(code: &str) -> String {
    let code = code.trim_matches('\n');
    if !code.contains(END_OF_VERBATIM) {
        return format!("\\begin{{verbatim}}\n{code}\n{END_OF_VERBATIM}\n\n");
    }
    let lines: Vec<String> =
        code.lines().map(|line| format!("\\texttt{{{}}}", escape(line).replace(' ', "~"))).collect();
    format!("\\begin{{flushleft}}\n{}\n\\end{{flushleft}}\n\n", lines.join("\\\\\n"))
}

/// Empties the comments of a statement that was written in LaTeX, since its source is published too.
pub fn without_comments(latex: &str) -> String {
    let mut is_verbatim = false;
    let without_comment = |line: &str| {
        let has = |commands: &[&str]| commands.iter().any(|command| line.contains(command));
        let is_all_comment = line.trim_start().starts_with('%');
        is_verbatim |= !is_all_comment && has(&["\\begin{verbatim", "\\begin{Verbatim", "\\begin{lstlisting"]);
        let is_literal = is_verbatim || (!is_all_comment && has(&["\\url", "\\href", "\\verb", "\\lstinline"]));
        is_verbatim &= !has(&["\\end{verbatim", "\\end{Verbatim", "\\end{lstlisting"]);
        let is_unescaped = |at: &usize| line[..*at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0;
        match line.match_indices('%').map(|(at, _)| at).find(is_unescaped) {
            // The sign itself stays, because it joins its line to the next.
            Some(at) if !is_literal && !has(&["plainproblemname"]) => format!("{}\n", &line[..=at]),
            _ => format!("{line}\n"),
        }
    };
    without_skipped_blocks(&latex.lines().map(without_comment).collect::<String>())
}

/// Removes `comment` environments, and what `\iffalse` skips.
fn without_skipped_blocks(latex: &str) -> String {
    let commands = Regex::new(r"\\(begin|end)\{comment\}|\\[A-Za-z]+").expect("the pattern is valid");
    let (mut kept, mut copied, mut depth) = (String::new(), 0, 0);
    for command in commands.find_iter(latex) {
        let name = &command.as_str()[1..];
        let is_a_condition = name.starts_with("if") && !["iff", "ifthenelse"].contains(&name);
        match (depth, name) {
            (0, "iffalse" | "begin{comment}") => {
                kept += &latex[copied..command.end()];
                depth = 1;
            }
            (0, _) => {}
            (1, "fi" | "else" | "end{comment}") => {
                kept.push('\n');
                (copied, depth) = (command.start(), 0);
            }
            (_, "fi") => depth -= 1,
            _ => depth += usize::from(is_a_condition),
        }
    }
    if depth == 0 { kept + &latex[copied..] } else { kept }
}

/// The symbols that LaTeX's text fonts lack are set as formulas.
pub fn escape(text: &str) -> String {
    let symbol = |name: &str| format!("\\ensuremath{{{name}}}");
    let escaped = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '≤' => symbol("\\le"),
        '≥' => symbol("\\ge"),
        '≠' => symbol("\\ne"),
        '→' => symbol("\\to"),
        '−' => symbol("-"),
        '⁻' => symbol("{}^-"),
        _ if character.is_control() && !character.is_whitespace() => String::new(),
        _ => match "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|raised| raised == character) {
            Some(digit) => symbol(&format!("{{}}^{digit}")),
            None => character.to_string(),
        },
    };
    text.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn skipped_blocks_are_emptied() {
        let latex =
            "a \\iffalse secret \\ifx b \\fi $\\iff$ secret \\else c \\fi\n\\begin{comment}\nsecret\n\\end{comment}\n";
        assert_eq!(super::without_comments(latex), "a \\iffalse\n\\else c \\fi\n\\begin{comment}\n\\end{comment}\n");
    }

    #[test]
    fn only_comments_are_emptied() {
        let kept = "5\\% \\url{a%20b}\n\\begin{verbatim}\n1 % 2\n\\end{verbatim}\n";
        let latex = format!("a % secret\n% \\url{{secret}}\n{kept}");
        assert_eq!(super::without_comments(&latex), format!("a %\n%\n{kept}"));
    }
}
