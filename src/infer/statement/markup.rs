//! Turns a statement in HTML, Markdown or LaTeX, or one copied from a browser, into plain text with one spelling for
//! each piece of mathematics: `≤`, `*`, `10^{5}`, `a_{i}`, `...` and `100000`.

use regex_lite::Captures;
use unicode_normalization::UnicodeNormalization;

use super::html::without_html;
use super::pattern;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// The LaTeX commands that only change how a text looks.
const LAYOUT_COMMANDS: &str = "displaystyle textstyle limits quad qquad rm bf it tt sf em big Big bigl bigr Bigl Bigr small \
    large Large noindent newline par hspace vspace medskip bigskip smallskip space thinspace phantom underline color";

pub fn plain_text(source: &str) -> String {
    let text = with_joined_lines(&without_html(source).replace('\r', ""));
    // The mark of a list item must not be taken for a minus sign, nor Python's power sign for Markdown's bold.
    let text = replace(&text, r"(?m)^ *[-+*] +", |_| String::new());
    let text = replace(&text, r"(?m)(^|[,:])(- +){2,}", |found| format!("{}\n", &found[1]));
    let text = replace(&text, r"(\d) ?\*\* ?(\d)", |found| format!("{}^{}", &found[1], &found[2]));
    let text = replace(&text, &format!("[{SUPERSCRIPTS}]+"), |found| format!("^{{{}}}", &found[0]));
    let text = replace(&text, "[₀-₉ᵢⱼₙ]+", |found| format!("_{{{}}}", &found[0]));
    // NFKC turns superscript digits, mathematical italics and wide characters into ASCII.
    let text: String = text.nfkc().filter(|c| !matches!(c, '\u{200b}' | '\u{2061}'..='\u{2064}')).collect();
    let text = replace(&text, r"([\w}]) +_ *([\w{])|(\d) +(\^) *", |found| match found.get(4) {
        Some(_) => format!("{}^", &found[3]),
        None => format!("{}_{}", &found[1], &found[2]),
    });
    let text = replace(&without_latex(&text), r"\{ *([A-Za-z]{2,}) *\}_", |found| format!("{}_", &found[1]));
    replace(&with_plain_numbers(&with_plain_symbols(&text)), "  +", |_| " ".to_owned())
}

fn replace(text: &str, regex: &str, with: impl FnMut(&Captures<'_>) -> String) -> String {
    pattern(regex).replace_all(text, with).into_owned()
}

/// Mends the lines that a browser breaks when it copies formulas, and those that were wrapped by hand.
fn with_joined_lines(text: &str) -> String {
    // KaTeX draws ≠ as a stroke over =, and the stroke is copied on a line of its own or not at all.
    let text = replace(text, "(?:\\s*[\u{e020}\u{338}]\\s*|\n\n)=([^=\n])", |found| format!("≠{}", &found[1]));
    // KaTeX, which AtCoder uses, puts each subscript and superscript on a line of its own. A subscript is followed by a
    // zero-width space.
    let joined = replace(&text, "(\\S) \n(.{1,12})\n\u{200b}\n ", |found| format!("{}_{{{}}}", &found[1], &found[2]));
    let joined = replace(&joined, r"(\d) \n(\w{1,3})\n ", |found| format!("{}^{{{}}}", &found[1], &found[2]));
    let joined = if joined == text { joined } else { replace(&joined, r"(\S) +\n", |found| format!("{} ", &found[1])) };
    // MathJax, which Codeforces uses, ends the line after each formula.
    let joined = replace(&joined, r"(\S)\n([),;]|\.\s| [a-z(—])", |found| format!("{}{}", &found[1], &found[2]));
    replace(&joined, r"(.{40}[\w,$])\n([a-z]{2,} )", |found| format!("{} {}", &found[1], &found[2]))
}

fn without_latex(text: &str) -> String {
    const ARGUMENT: &str = r"\{((?:[^{}]|\{[^{}]*\})*)\}";
    let fraction = |found: &Captures<'_>| format!("({})/({})", &found[1], &found[2]);
    let text = replace(text, &format!(r"\\[dt]?frac\s*{ARGUMENT}\s*{ARGUMENT}"), fraction);
    let text = replace(&text, &format!(r"\\[dt]?frac\s*{ARGUMENT}\s*(\w)"), fraction);
    let text = replace(&text, r"\{([^{}]*)\\over\b([^{}]*)\}", fraction);
    let text =
        replace(&text, &format!(r"\\(text\w*|math\w+|operatorname|emph|t|rm|\w*section\*?){ARGUMENT}"), |found| {
            match &found[1] {
                "texttt" | "t" | "mathtt" => format!("`{}`", found[2].trim_matches('`')),
                command if command.contains("section") => format!("\n{}\n", &found[2]),
                _ => found[2].to_owned(),
            }
        });
    // A sum that ends at a row, as in `\sum_{j=1}^{i}`, keeps its limits, and so is not taken for that of all the rows.
    let whole_sum =
        r"(\\sum|∑|Σ)(\\limits)? *_ *\{ *[a-z] *= *[01] *\} *\^ *(\{ *[A-Zmn]([^{}]|\{[^{}]*\})*\}|[A-Zmn])";
    let text = replace(&text, whole_sum, |_| r"\sum ".to_owned()).replace('∑', r"\sum ");
    let text = replace(&text, r"\\(begin|end)\{\w+\*?\}", |_| " ".to_owned());
    replace(&text, r"\{\\?,\}|\\([a-zA-Z]+|.)|\$|\*\*", |found| {
        let replacement = match found.get(1).map_or(&found[0], |command| command.as_str()) {
            "le" | "leq" | "leqq" | "leqslant" => "≤",
            "ge" | "geq" | "geqq" | "geqslant" => "≥",
            "ne" | "neq" => "≠",
            "lt" => "<",
            "gt" => ">",
            "times" | "cdot" => "*",
            "dots" | "ldots" | "cdots" | "vdots" => "...",
            "lvert" | "rvert" | "vert" | "mid" => "|",
            "sum" => " sum of ",
            "lbrace" => "{",
            "rbrace" => "}",
            "in" => "∈",
            "implies" | "Rightarrow" | "Longrightarrow" => "⟹",
            "equiv" => "≡",
            "lor" | "vee" => " or ",
            "land" | "wedge" => " and ",
            "bmod" | "pmod" | "mod" => " mod ",
            "sim" => "~",
            "InputFile" => "\nInput\n",
            "OutputFile" => "\nOutput\n",
            "Example" | "Examples" => "\nExamples\n",
            "item" | "\\" => "\n",
            "{,}" => ",",
            kept @ ("min" | "max" | "_" | "*" | "{" | "}" | "#" | "%" | "&" | "." | "-" | "|") => kept,
            "$" | "**" | "(" | ")" | "[" | "]" | "left" | "right" | "lfloor" | "rfloor" | "!" => "",
            // Without its function or operator, a formula would say something else.
            name if name.len() > 1 && !LAYOUT_COMMANDS.split(' ').any(|it| it == name) => return format!(" {name}"),
            _ => " ",
        };
        replacement.to_owned()
    })
}

/// Replaces the many spellings of comparisons, operators and quotation marks with one each.
pub fn with_plain_symbols(text: &str) -> String {
    let text = text.replace("<=", "≤").replace("=<", "≤").replace(">=", "≥").replace("!=", "≠").replace("==", "=");
    let plain = |c: char| match c {
        '≦' | '⩽' => '≤',
        '≧' | '⩾' => '≥',
        '×' | '·' | '⋅' | '∗' | '∙' => '*',
        '−' | '–' | '‐' => '-',
        '∣' => '|',
        '∼' | '〜' => '~',
        '⇒' => '⟹',
        '“' | '”' | '«' | '»' => '"',
        '‘' | '’' => '\'',
        '\t' => ' ',
        other => other,
    };
    text.chars().map(plain).collect::<String>().replace(['⋯', '⋮'], "...")
}

fn with_plain_numbers(text: &str) -> String {
    // A space also separates two numbers. So it is taken to separate thousands only if the next group starts with 0, as
    // in `100 000`, or if the number follows a comparison.
    let grouped = r"\b\d{1,3}(?:,\d{3})+\b|\b\d{1,3}(?: +0\d\d)(?: +\d{3})*\b|[≤<] *\d{1,3}(?: \d{3})+\b";
    let text = replace(text, grouped, |found| found[0].replace([',', ' '], ""));
    let text = replace(&text, r"\b(\d+\.\d+) ?\* ?10\^(?:\{ ?(\d\d?) ?\}|(\d))", |found| {
        let exponent = found.get(2).or(found.get(3)).map_or("", |it| it.as_str());
        format!("{}e{exponent}", &found[1]).parse::<f64>().map_or(found[0].to_owned(), |value| value.to_string())
    });
    let korean =
        r"((?:\d+(?:\.\d+)?[십백천만억]+|[십백천][만억])(?: ?\d+[십백천만억]+)*)( ?(?:이하|이상|미만|보다|을|개|까지))";
    let text = replace(&text, korean, |found| format!("{}{}", korean_number(&found[1]), &found[2]));
    if pattern(r"\d\^").is_match(&text) {
        return text;
    }
    // A browser drops superscripts when it copies, so `10^9` arrives as `109` and `2^31-1` as `231-1`.
    replace(&text, r"\b10([3-9]|1[0-8])\b|\b2(3[0-2]|6[0-4])( ?- ?1\b)", |found| match found.get(1) {
        Some(exponent) => format!("10^{}", exponent.as_str()),
        None => format!("2^{}{}", &found[2], &found[3]),
    })
}

/// Returns the value of a number with Korean units, such as 10만 (100,000) or 1억 5천만 (150,000,000).
fn korean_number(text: &str) -> u64 {
    // 만 and 억 multiply all that has been added up since the last of them. The smaller units multiply one number.
    let (mut total, mut group) = (0.0, 0.0);
    for part in text.split_inclusive(['십', '백', '천', '만', '억']) {
        let digits: Option<f64> = part.trim().trim_end_matches(|c: char| !c.is_ascii()).parse().ok();
        match part.chars().last() {
            Some('십') => group += digits.unwrap_or(1.0) * 1e1,
            Some('백') => group += digits.unwrap_or(1.0) * 1e2,
            Some('천') => group += digits.unwrap_or(1.0) * 1e3,
            unit => {
                total +=
                    (std::mem::take(&mut group) + digits.unwrap_or(0.0)) * if unit == Some('만') { 1e4 } else { 1e8 }
            }
        }
    }
    (total + group).round() as u64
}
