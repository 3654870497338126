//! Reads source code. Whatever wants to know something about a program's text asks a `Source`.
//!
//! A source is parsed into a `tree` when that is first needed. `languages/` has a file for each language, which says
//! what the nodes of its grammar mean; to add a language, add one there. A source with no grammar, or one that cannot
//! be parsed, is still split into tokens by the `lexer`. Nothing here reads a file.

mod edit;
mod expr;
mod functions;
mod imports;
mod languages;
mod lexer;
mod lines;
mod mutations;
#[allow(unsafe_code)]
mod parser_memory;
mod preprocessor;
pub mod prompts;
mod reads;
mod repairs;
mod statements;
mod tree;
mod variables;
pub mod weaving;

use std::sync::OnceLock;

pub use self::edit::Edit;
pub use self::expr::{Expr, NOTHING};
pub use self::languages::{Start, Syntax};
use self::lexer::{Lexeme, LexemeKind};
pub use self::lines::LineFacts;
pub use self::mutations::{Mutation, MutationKind};
pub use self::reads::Reading;
pub use self::repairs::{Likelihood, Repair};
use self::tree::{Node, Role};

pub struct Source {
    bytes: Vec<u8>,
    /// The same, with an `x` for each byte that is not UTF-8, so that a span means the same in both.
    text: String,
    pub syntax: &'static Syntax,
    tree: OnceLock<Option<tree_sitter::Tree>>,
}

impl Source {
    pub fn new(bytes: &[u8], syntax: &'static Syntax) -> Self {
        let text = bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"x".repeat(chunk.invalid().len()));
        Self { bytes: bytes.to_owned(), text: text.collect(), syntax, tree: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_errors(&self) -> bool {
        self.root_without_errors().is_none()
    }

    fn lexemes(&self) -> Vec<Lexeme> {
        match self.root_without_errors() {
            Some(root) => root.descendants(Node::is_one_lexeme).flat_map(Node::lexemes).collect(),
            None => lexer::lexemes(&self.text, self.syntax),
        }
    }

    /// Returns the names, keywords, numbers, signs and literals, as they are spelled.
    fn tokens(&self) -> Vec<&str> {
        let code = self.lexemes().into_iter().filter(|lexeme| lexeme.kind != LexemeKind::Comment);
        code.map(|lexeme| &self.text[lexeme.span]).collect()
    }

    /// Whether running the source would do anything. A language that is not known gets the benefit of the doubt.
    pub fn has_main(&self) -> bool {
        match self.syntax.start {
            // Every source in a folder is asked, and there may be hundreds, so the parser is not waited for.
            Start::Main => {
                let lexemes = lexer::lexemes(&self.text, self.syntax);
                lexemes.windows(2).any(|pair| pair.iter().map(|it| &self.text[it.span.clone()]).eq(["main", "("]))
            }
            Start::TopLevel => self.root_without_errors().is_none_or(|root| {
                let is_a_definition = |node: Node<'_>| matches!(node.role(), Role::Function | Role::Definition);
                root.descendants(is_a_definition).skip(1).any(|node| matches!(node.role(), Role::Call | Role::Block))
            }),
            Start::Unknown => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_told_from_a_program() {
        for (extension, text, has_main) in [
            ("c", "int f() { return 1; } // int main() {}", false),
            ("c", "int\nmain (void) {}", true),
            ("go", "func main() {}", true),
            ("py", "import a\nN = 5\n@cache\ndef f(x):\n    print(x)\nclass A:\n    y = f(1)\n", false),
            ("py", "def f(): pass\nif __name__ == '__main__':\n    pass", true),
            ("py", "x = input()", true),
            ("rb", "", true),
        ] {
            assert_eq!(Source::new(text.as_bytes(), Syntax::of_extension(extension)).has_main(), has_main, "{text}");
        }
    }
}
