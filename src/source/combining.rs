//! Puts many mutations of a C++ source into one program, which is far quicker to build than a program for each.
//!
//! The statement around a mutation is written twice, with and without it, and an environment variable chooses.

use std::ops::Range;

use super::{Mutation, Node, Role, Source};

/// Holds the number of the mutation that is to be in effect.
pub const CHOOSER: &str = "GRADER_MUTANT";
/// The compiler's messages about a mutated statement name a file of this name, followed by the mutation's number.
pub const MUTATED_FILE: &str = "grader-mutant-";

impl Source {
    /// Returns `None` for a mutation outside any function, such as that of an array's size or of a macro.
    pub fn statement_around(&self, mutation: &Mutation) -> Option<Range<usize>> {
        let contains =
            |node: &Node<'_>| node.span().start <= mutation.range.start && mutation.range.end <= node.span().end;
        let (mut node, mut found) = (self.root()?, None);
        while let Some(child) = node.children().into_iter().find(contains) {
            // A declaration's scope would end with its copy, and a label of a `switch` cannot be there twice.
            let is_a_statement = match child.role() {
                Role::Block => child.kind() == "compound_statement" && node.role() != Role::Switch,
                role => matches!(
                    role,
                    Role::ExpressionStatement | Role::If | Role::Loop | Role::Jump | Role::Return | Role::Switch
                ),
            };
            // The grammar takes a loop that is a macro, `rep(i, n)`, for a statement that lacks its semicolon.
            let is_whole = child.text().ends_with([';', '}']) && node.kind() != "translation_unit";
            if is_a_statement
                && is_whole
                && (node.role() != Role::Loop || node.field(&["body"]).is_some_and(|it| it.span() == child.span()))
            {
                found = Some(child.span());
            }
            node = child;
        }
        found
    }

    /// Each mutation comes with its number. Those without a `statement_around` them are left out.
    pub fn with_all(&self, mutations: &[(usize, &Mutation)]) -> String {
        // Each is an offset, an order among those at that offset, and the text that is put in there.
        let mut insertions = Vec::new();
        for &(number, mutation) in mutations {
            let Some(Range { start, end }) = self.statement_around(mutation) else { continue };
            let (before, after) = (&self.text[start..mutation.range.start], &self.text[mutation.range.end..end]);
            let mutated = format!(
                "\n#line 1 \"{MUTATED_FILE}{number}\"\n{before}{}{after}\n#line 1 \"original\"\n",
                mutation.replacement
            );
            insertions.push((
                start,
                usize::MAX - end,
                format!("{{ if (grader_mutant == {number}) {{{mutated}}} else {{ "),
            ));
            insertions.push((end, 0, " }}".to_owned()));
        }
        // The first include stays first, so that its precompiled form is used.
        let after_include = self.text.find("#include").and_then(|at| Some(at + self.text[at..].find('\n')? + 1));
        let declaration = format!("static const long grader_mutant = std::atol(std::getenv(\"{CHOOSER}\"));\n");
        insertions.push((after_include.unwrap_or(0), 0, format!("#include <cstdlib>\n{declaration}")));
        insertions.sort();
        let (mut text, mut copied) = (String::new(), 0);
        for (offset, _, inserted) in &insertions {
            text.extend([&self.text[std::mem::replace(&mut copied, *offset)..*offset], inserted]);
        }
        text + &self.text[copied..]
    }
}
