//! Turns the HTML in a Markdown statement into LaTeX.

use html5gum::{StartTag, Token, Tokenizer};

use super::latex;
use crate::base::Result;

/// Puts the image at an address into the package, and returns its name there.
pub type AddImage<'a> = &'a mut dyn FnMut(&str) -> Result<String>;

/// Each row has the names of some elements, and the LaTeX that opens and closes them.
const ELEMENTS: [(&str, &str, &str); 15] = [
    ("sup", "\\textsuperscript{", "}"),
    ("sub", "\\textsubscript{", "}"),
    ("b strong", "{\\bfseries ", "}"),
    ("i em var", "{\\itshape ", "}"),
    ("code tt kbd samp", "{\\ttfamily ", "}"),
    ("u ins", "\\underline{", "}"),
    ("h1 h2", "\n\n\\section*{", "}\n\n"),
    ("h3 h4 h5 h6", "\n\n\\subsection*{", "}\n\n"),
    ("ul", "\\begin{itemize}\n", "\\end{itemize}\n\n"),
    ("li", "\\item{} ", "\n"),
    ("center", "\\begin{center}\n", "\\end{center}\n"),
    ("blockquote", "\\begin{quote}\n", "\\end{quote}\n"),
    ("p div section table tr details summary figure figcaption hr", "\n\n", "\n\n"),
    ("td th", "", "\\quad "),
    ("span font small big thead tbody", "", ""),
];

const UNCLOSED: [&str; 8] = ["br", "hr", "img", "li", "p", "td", "th", "tr"];

pub struct Html {
    /// The whole statement in lower case.
    statement: String,
    /// Each open element's name, and the LaTeX that closes it. Markdown may hand the HTML over one tag at a time.
    open: Vec<(String, &'static str)>,
    /// The text so far of a `pre` element.
    code: Option<String>,
}

impl Html {
    pub fn new(statement: &str) -> Self {
        Self { statement: statement.to_lowercase(), open: Vec::new(), code: None }
    }

    pub fn convert(&mut self, html: &str, add_image: AddImage<'_>) -> Result<String> {
        let mut latex = String::new();
        for Ok(token) in Tokenizer::new(html) {
            latex += &match token {
                Token::String(text) => self.text(&String::from_utf8_lossy(&text)),
                Token::EndTag(tag) => self.close(&String::from_utf8_lossy(&tag.name)),
                Token::StartTag(_) if self.code.is_some() => continue,
                Token::StartTag(tag) => match self.open(&tag, add_image)? {
                    Some(opening) => opening,
                    // It is not a tag after all, as in `vector<int>`.
                    None if html.matches('<').count() == 1 => return Ok(latex::escape(html)),
                    None => latex::escape(&format!("<{}>", String::from_utf8_lossy(&tag.name))),
                },
                _ => continue,
            };
        }
        Ok(latex)
    }

    pub fn text(&mut self, text: &str) -> String {
        if let Some(code) = &mut self.code {
            code.push_str(text);
            return String::new();
        }
        let is_unseen = self.open.iter().any(|(name, _)| name == "script" || name == "style");
        if is_unseen { String::new() } else { latex::escape(text) }
    }

    /// Closes the elements that the statement has left open.
    pub fn finish(mut self) -> String {
        self.close("pre") + &self.open.iter().rev().map(|(_, closing)| *closing).collect::<String>()
    }

    /// Returns `None` for an element that is not known.
    fn open(&mut self, tag: &StartTag<()>, add_image: AddImage<'_>) -> Result<Option<String>> {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |key: &str| Some(String::from_utf8_lossy(tag.attributes.get(key.as_bytes())?).into_owned());
        // `a<b and c>d` reads as a tag with two attributes.
        let has_bare_words = !tag.attributes.is_empty() && tag.attributes.values().all(|value| value.is_empty());
        let is_closed = UNCLOSED.contains(&name.as_str()) || self.statement.contains(&format!("</{name}>"));
        let (opening, closing) = match name.as_str() {
            _ if !is_closed || (has_bare_words && name != "details") => return Ok(None),
            "br" => return Ok(Some("\\leavevmode\\newline\n".to_owned())),
            "img" => return Ok(Some(latex::image(&add_image(&attribute("src").unwrap_or_default())?))),
            "pre" => {
                self.code = Some(String::new());
                return Ok(Some(String::new()));
            }
            "a" => (attribute("href").map_or("{".to_owned(), |url| latex::start_of_link(&url)), "}"),
            "ol" => {
                let first = attribute("start").and_then(|start| start.parse().ok()).unwrap_or(1);
                let depth = self.open.iter().filter(|(name, _)| name == "ol").count();
                (latex::start_of_numbered_list(first, depth), "\\end{enumerate}\n\n")
            }
            "script" | "style" => (String::new(), ""),
            _ => match ELEMENTS.iter().find(|(names, ..)| names.split(' ').any(|known| known == name)) {
                Some((_, opening, closing)) => (opening.to_string(), *closing),
                None => return Ok(None),
            },
        };
        self.open.push((name, closing));
        Ok(Some(opening))
    }

    fn close(&mut self, name: &str) -> String {
        if name == "pre" {
            return self.code.take().map(|code| latex::code_block(&code)).unwrap_or_default();
        }
        let start = self.open.iter().rposition(|(open, _)| open == name).unwrap_or(self.open.len());
        self.open.drain(start..).rev().map(|(_, closing)| closing).collect()
    }
}
