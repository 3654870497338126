//! Turns a statement in Markdown into LaTeX.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::html::{AddImage, Html};
use super::latex;
use crate::base::Result;

fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_MATH | Options::ENABLE_TABLES)
}

/// Removes the setter's notes: HTML comments outside code, lines like `[//]: # (note)`, and `%` comments in formulas.
pub fn without_comments(text: &str) -> String {
    let is_code = |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<_> = parser(text).into_offset_iter().filter(|(event, _)| is_code(event)).map(|it| it.1).collect();
    let parsed = parser(text);
    let definitions = parsed.reference_definitions().iter().map(|(_, definition)| definition);
    let mut comments: Vec<_> =
        definitions.filter(|it| ["", "#"].contains(&&*it.dest)).map(|it| it.span.clone()).collect();
    for (start, _) in text.match_indices("<!--").filter(|(start, _)| !code.iter().any(|code| code.contains(start))) {
        comments.push(start..text[start..].find("-->").map_or(text.len(), |end| start + end + "-->".len()));
    }
    for (_, formula) in parser(text).into_offset_iter().filter(|(event, _)| matches!(event, Event::DisplayMath(_))) {
        let signs = text[formula.clone()].match_indices('%').map(|(at, _)| formula.start + at);
        let signs = signs.filter(|&at| !text[..at].ends_with('\\'));
        comments.extend(signs.filter_map(|at| Some(at + 1..at + text[at..formula.end].find('\n')?)));
    }
    // A definition counts only the first time that its label is used, so the others are not listed.
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let is_a_note = ["[//]:", "[comment]:"].iter().any(|label| line.starts_with(label));
        if is_a_note && !code.iter().any(|code| code.contains(&offset)) {
            comments.push(offset..offset + line.len());
        }
        offset += line.len();
    }
    comments.sort_by_key(|comment| comment.start);
    let (mut kept, mut copied) = (String::new(), 0);
    for comment in comments {
        kept += text.get(copied..comment.start).unwrap_or_default();
        copied = copied.max(comment.end);
    }
    kept + &text[copied..]
}

/// Splits off the heading in the first line, since a judge prints the title itself.
pub fn split_title(text: &str) -> (Option<&str>, &str) {
    match text.trim_start().strip_prefix("# ").and_then(|rest| rest.split_once('\n')) {
        Some((title, body)) => (Some(title.trim()), body.trim_start_matches('\n')),
        None => (None, text),
    }
}

pub fn to_latex(text: &str, add_image: AddImage<'_>) -> Result<String> {
    let mut latex = String::new();
    let mut html = Html::new(text);
    let mut numbered_lists = 0;
    let text: String = text.split_inclusive('\n').map(with_bars_of_formulas_spelled_out).collect();
    let mut events = parser(&text);
    while let Some(event) = events.next() {
        let mut text_until = |end: TagEnd| -> String {
            events.by_ref().take_while(|event| *event != Event::End(end)).map(text_of).collect()
        };
        if matches!(event, Event::End(TagEnd::TableHead | TagEnd::TableRow)) {
            latex.truncate(latex.strip_suffix(" & ").map_or(latex.len(), str::len));
        }
        latex += &match event {
            Event::Start(Tag::CodeBlock(_)) => latex::code_block(&text_until(TagEnd::CodeBlock)),
            Event::Start(Tag::HtmlBlock) => html.convert(&text_until(TagEnd::HtmlBlock), add_image)? + "\n\n",
            Event::InlineHtml(tag) => html.convert(&tag, add_image)?,
            Event::Start(Tag::Image { dest_url, .. }) => {
                text_until(TagEnd::Image);
                latex::image(&add_image(&dest_url)?)
            }
            Event::Start(Tag::List(Some(first))) => {
                numbered_lists += 1;
                latex::start_of_numbered_list(first, numbered_lists - 1)
            }
            Event::Start(tag) => opening(&tag),
            Event::End(tag) => {
                numbered_lists -= usize::from(tag == TagEnd::List(true));
                closing(tag).to_owned()
            }
            Event::Text(text) => html.text(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", latex::escape(&text)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            Event::HardBreak => "\\newline\n".to_owned(),
            _ => html.text("\n"),
        };
    }
    Ok(latex + &html.finish())
}

fn text_of(event: Event<'_>) -> String {
    if let Event::Text(text) | Event::Html(text) = event { text.into_string() } else { String::new() }
}

/// In a table's row, the bars of `$|s|$` would end the cell.
fn with_bars_of_formulas_spelled_out(line: &str) -> String {
    let pieces: Vec<&str> = line.split('$').collect();
    let spell_out = |(index, piece): (usize, &&str)| {
        let is_a_formula = index % 2 == 1 && index + 1 < pieces.len() && piece.trim() == *piece;
        match is_a_formula && line.trim_start().starts_with('|') {
            true => piece.replace("\\|", "|").replace('|', "\\vert{}"),
            false => piece.to_string(),
        }
    };
    pieces.iter().enumerate().map(spell_out).collect::<Vec<_>>().join("$")
}

fn opening(tag: &Tag<'_>) -> String {
    match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::List(_) => "\\begin{itemize}\n",
        Tag::Item => "\\item{} ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::Table(columns) => return format!("\\begin{{tabular}}{{|{}}}\n\\hline\n", "l|".repeat(columns.len())),
        Tag::Link { dest_url, .. } => return latex::start_of_link(dest_url),
        _ => "",
    }
    .to_owned()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link => "}",
        TagEnd::Table => "\\end{tabular}\n\n",
        TagEnd::TableHead | TagEnd::TableRow => " \\\\ \\hline\n",
        TagEnd::TableCell => " & ",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(text: &str) -> String {
        to_latex(&without_comments(text), &mut |address| Ok(address.to_owned())).unwrap().trim().to_owned()
    }

    #[test]
    fn formulas_and_code_are_kept_and_other_text_is_escaped() {
        let text =
            "# Sum\n\n## Input\n\n**50%** of $a_i \\le 9$, `a_b` ≤ 1\n\n```\n1 % 2\n```\n\n|a|b|\n|-|-|\n|1|2|\n";
        let (title, body) = split_title(text);
        assert_eq!(title, Some("Sum"));
        let expected = "\\section*{Input}\n\n\\textbf{50\\%} of $a_i \\le 9$, \\texttt{a\\_b} \\ensuremath{\\le} 1\n\n\
                        \\begin{verbatim}\n1 % 2\n\\end{verbatim}\n\n\\begin{tabular}{|l|l|}\n\\hline\n\
                        a & b \\\\ \\hline\n1 & 2 \\\\ \\hline\n\\end{tabular}";
        assert_eq!(converted(body), expected);
    }

    #[test]
    fn html_links_and_lists_keep_their_meaning() {
        for (markdown, latex) in [
            ("10<sup>9</sup> and a<sub>i</sub>", "10\\textsuperscript{9} and a\\textsubscript{i}"),
            ("If a<b and c>d, or p<i>q, <b>stop</b>", "If a<b and c>d, or p<i>q, {\\bfseries stop}"),
            ("$$\nx = 5\\% % note\n$$", "\\[\nx = 5\\% %\n\\]"),
            (
                "|$|s|$|9|\n|-|-|",
                "\\begin{tabular}{|l|l|}\n\\hline\n$\\vert{}s\\vert{}$ & 9 \\\\ \\hline\n\\end{tabular}",
            ),
            ("a vector<int> &amp; more", "a vector<int> \\& more"),
            ("[rules](http://a.b/c%20d#e)", "\\href{http://a.b/c\\%20d\\#e}{rules}"),
            ("3. x", "\\begin{enumerate}\n\\setcounter{enumi}{2}\n\\item{} x\n\\end{enumerate}"),
            ("<img src=\"a.png\">", "\\includegraphics[width=0.6\\textwidth]{a.png}"),
            ("<pre>1 &lt; 2\n3</pre>", "\\begin{verbatim}\n1 < 2\n3\n\\end{verbatim}"),
            (
                "```\n\\end{verbatim} x\n```",
                "\\begin{flushleft}\n\\texttt{\\textbackslash{}end\\{verbatim\\}~x}\n\\end{flushleft}",
            ),
        ] {
            assert_eq!(converted(markdown), latex);
        }
    }

    #[test]
    fn comments_are_left_out_except_in_code() {
        let text = "a<!-- one\n\ntwo --> `<!-- b -->`\n\n[//]: # (three)\n\n[//]: # (four)\n\n<!-- five";
        assert_eq!(without_comments(text).trim(), "a `<!-- b -->`");
    }
}
