//! This module turns a statement in Markdown into LaTeX, which is the one form that every version and tool reads.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub struct Markdown<'a> {
    /// This is the heading in the first line. A judge prints the title itself, so it is not in `body`.
    pub title: Option<String>,
    body: &'a str,
}

/// Returns the lines that start a statement.
pub fn title(title: &str) -> String {
    let title = title.replace('\n', " ");
    format!("%% plainproblemname: {title}\n\\problemname{{{}}}\n\n", escape(&title))
}

impl<'a> Markdown<'a> {
    pub fn parse(text: &'a str) -> Self {
        match text.trim_start().strip_prefix("# ").and_then(|rest| rest.split_once('\n')) {
            Some((title, body)) => Self { title: Some(title.trim().to_owned()), body: body.trim_start_matches('\n') },
            None => Self { title: None, body: text },
        }
    }

    fn events(&self) -> Parser<'a> {
        Parser::new_ext(self.body, Options::ENABLE_MATH | Options::ENABLE_TABLES)
    }

    pub fn images(&self) -> impl Iterator<Item = String> {
        self.events().filter_map(|event| match event {
            Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
            _ => None,
        })
    }

    /// Any image that is not among the `images` is left out.
    pub fn to_latex(&self, images: &[String]) -> String {
        let (mut latex, mut is_in_code, mut is_in_image) = (String::new(), false, false);
        for event in self.events() {
            is_in_code = (is_in_code || matches!(event, Event::Start(Tag::CodeBlock(_))))
                && event != Event::End(TagEnd::CodeBlock);
            is_in_image =
                (is_in_image || matches!(event, Event::Start(Tag::Image { .. }))) && event != Event::End(TagEnd::Image);
            if matches!(event, Event::End(TagEnd::TableHead | TagEnd::TableRow)) {
                latex.truncate(latex.strip_suffix(" & ").map_or(latex.len(), str::len));
            }
            latex += &match event {
                Event::Start(Tag::Image { dest_url, .. }) if !images.contains(&dest_url.to_string()) => String::new(),
                Event::Start(tag) => opening(&tag),
                Event::End(tag) => closing(tag).to_owned(),
                Event::Text(_) if is_in_image => String::new(),
                Event::Text(text) if is_in_code => text.into_string(),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escape(&text),
                Event::Code(text) => format!("\\texttt{{{}}}", escape(&text)),
                Event::InlineMath(formula) => format!("${formula}$"),
                Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
                Event::HardBreak => "\\newline\n".to_owned(),
                _ => "\n".to_owned(),
            };
        }
        latex
    }
}

fn opening(tag: &Tag<'_>) -> String {
    match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::CodeBlock(_) => "\\begin{verbatim}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::Item => "\\item{} ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::Table(columns) => return format!("\\begin{{tabular}}{{|{}}}\n\\hline\n", "l|".repeat(columns.len())),
        Tag::Image { dest_url, .. } => return format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}"),
        _ => "",
    }
    .to_owned()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph | TagEnd::HtmlBlock => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong => "}",
        TagEnd::Table => "\\end{tabular}\n\n",
        TagEnd::TableHead | TagEnd::TableRow => " \\\\ \\hline\n",
        TagEnd::TableCell => " & ",
        _ => "",
    }
}

/// Makes text stand for itself. The symbols that LaTeX's text fonts lack are set as formulas.
fn escape(text: &str) -> String {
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
        _ => match "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|raised| raised == character) {
            Some(digit) => symbol(&format!("{{}}^{digit}")),
            None => character.to_string(),
        },
    };
    text.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_and_code_are_kept_and_other_text_is_escaped() {
        let text =
            "# Sum\n\n## Input\n\n**50%** of $a_i \\le 9$, `a_b` ≤ 1\n\n```\n1 % 2\n```\n\n|a|b|\n|-|-|\n|1|2|\n";
        let markdown = Markdown::parse(text);
        assert_eq!(markdown.title.as_deref(), Some("Sum"));
        let expected = "\\section*{Input}\n\n\\textbf{50\\%} of $a_i \\le 9$, \\texttt{a\\_b} \\ensuremath{\\le} 1\n\n\
                        \\begin{verbatim}\n1 % 2\n\\end{verbatim}\n\n\\begin{tabular}{|l|l|}\n\\hline\n\
                        a & b \\\\ \\hline\n1 & 2 \\\\ \\hline\n\\end{tabular}\n\n";
        assert_eq!(markdown.to_latex(&[]), expected);
        let with_images = Markdown::parse("![A](a.png) ![B](b.png)").to_latex(&["b.png".to_owned()]);
        assert_eq!(with_images.trim(), "\\includegraphics[width=0.6\\textwidth]{b.png}");
    }
}
