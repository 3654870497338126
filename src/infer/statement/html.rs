//! Takes the text out of a web page, or out of Markdown with some HTML in it.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

/// The elements that start a new line.
const BLOCKS: &str = "p div br li ul ol pre tr table section blockquote h1 h2 h3 h4 h5 h6";
/// The rest is read again after each `<` that turns out to open no tag, so there is a limit to those.
const MAX_FALSE_TAGS: usize = 300;

struct Reader<'a> {
    source: &'a str,
    text: String,
    /// The name of the open element whose contents a reader does not see, or sees in another form too.
    hidden: Option<String>,
}

pub fn without_html(source: &str) -> String {
    let mut reader = Reader { source, text: String::new(), hidden: None };
    let mut rest = source;
    for _ in 0..MAX_FALSE_TAGS {
        let Some(after) = rest[reader.read(rest)..].strip_prefix('<') else { return reader.text };
        reader.add("<");
        rest = after;
    }
    reader.text + rest
}

impl Reader<'_> {
    /// Reads up to the first comparison that looks like a tag, as in `1<a b>2`, and returns its offset.
    fn read(&mut self, html: &str) -> usize {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let mut end = 0;
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            end = match token {
                Token::String(text) => {
                    self.add(&String::from_utf8_lossy(&text));
                    text.span.end
                }
                Token::StartTag(tag) if !is_a_real_tag(&tag, &html[tag.span.start..tag.span.end]) => {
                    return tag.span.start;
                }
                Token::StartTag(tag) => {
                    self.open(&tag);
                    tag.span.end
                }
                Token::EndTag(tag) => {
                    self.close(&String::from_utf8_lossy(&tag.name));
                    tag.span.end
                }
                Token::Comment(comment) => comment.span.end,
                _ => end,
            };
        }
        // A tag that never ends, as in a final `a<b`, gives no token.
        html.get(end..).filter(|rest| rest.starts_with('<') && !rest.starts_with("<!")).map_or(html.len(), |_| end)
    }

    fn add(&mut self, text: &str) {
        if self.hidden.is_none() {
            self.text += text;
        }
    }

    fn open(&mut self, tag: &StartTag<usize>) {
        let name = String::from_utf8_lossy(&tag.name);
        let has = |key: &str, start: &str| {
            tag.attributes.get(key.as_bytes()).is_some_and(|it| it.starts_with(start.as_bytes()))
        };
        // MathJax and KaTeX give each formula in several forms, of which only the LaTeX is kept.
        let is_hidden = match &*name {
            "head" | "style" | "mjx-math" => true,
            "script" => !has("type", "math/tex"),
            "mjx-assistive-mml" => self.source.contains("mjx-copytext"),
            "semantics" => self.source.contains("katex-mathml"),
            _ => false,
        };
        match &*name {
            _ if is_hidden => _ = self.hidden.get_or_insert(name.into_owned()),
            "annotation" => self.close("semantics"),
            "body" => self.close("head"),
            // An AtCoder page has the statement in Japanese and then in English.
            "span" if has("class", "lang-en") => self.text.clear(),
            "sup" => self.add("^{"),
            "sub" => self.add("_{"),
            _ => self.add(separator_of(&name)),
        }
    }

    fn close(&mut self, name: &str) {
        self.hidden.take_if(|hidden| hidden == name);
        self.add(if matches!(name, "sup" | "sub") { "}" } else { separator_of(name) });
    }
}

fn separator_of(element: &str) -> &'static str {
    match element {
        "code" | "samp" => "`",
        "td" | "th" => " ",
        _ if BLOCKS.split(' ').any(|block| block == element) => "\n",
        _ => "",
    }
}

fn is_a_real_tag(tag: &StartTag<usize>, spelling: &str) -> bool {
    let is_a_name = |name: &[u8]| name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_:".contains(byte));
    is_a_name(&tag.name)
        && tag.attributes.keys().all(|key| is_a_name(key))
        && (tag.attributes.is_empty() || spelling.contains('='))
}

#[cfg(test)]
mod tests {
    #[test]
    fn comparisons_stay_and_markup_goes() {
        for (html, text) in [
            ("1<a b>2 and 0<x<9, y>0; a<b", "1<a b>2 and 0<x<9, y>0; a<b"),
            ("<P title='a > b' hidden>1&le;i<j</P>10<sup>9</sup>", "\n1≤i<j\n10^{9}"),
            ("<!DOCTYPE html><head><title>T</title></head><!-- 5 -->n<script async src=''>a<b</script>", "n"),
            ("<script type='math/tex'>a<b</script> &amp;lt;", "a<b &lt;"),
        ] {
            assert_eq!(super::without_html(html), text);
        }
    }
}
