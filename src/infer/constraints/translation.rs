//! Rewrites the statement's expressions with the names of the layout's variables.

use super::Builder;
use crate::infer::layout::Role;
use crate::infer::statement::{Comparison, Expression, Mention, Names, Piece, is_index};
use crate::infer::subjects::Type;

/// An expression with the names of the layout's variables.
#[derive(Clone, Default)]
pub struct Translated {
    pub text: String,
    /// Indices into the list of subjects.
    pub subjects: Vec<usize>,
}

impl Builder<'_> {
    pub(super) fn subjects_named(&self, names: &Names, mention: &Mention) -> Vec<usize> {
        let values = names.resolve(mention);
        let is_named = |index: &usize| {
            let subject = &self.subjects[*index];
            subject.variable.role != Role::Tag && subject.in_statement.is_some_and(|value| values.contains(&value))
        };
        (0..self.subjects.len()).filter(is_named).collect()
    }

    /// Returns one translation for each variable that the expression can mean, or none if it has an unknown name.
    pub(super) fn translate(&self, names: &Names, expression: &Expression, keeps_rows: bool) -> Vec<Translated> {
        let mut translations = vec![Translated::default()];
        for piece in &expression.pieces {
            let mut options = self.translate_piece(names, piece, keeps_rows);
            options.truncate(if expression.pieces.len() == 1 { usize::MAX } else { 1 });
            let joined = |start: &Translated, end: &Translated| Translated {
                text: format!("{}{}", start.text, end.text),
                subjects: [&start.subjects[..], &end.subjects].concat(),
            };
            translations = translations.iter().flat_map(|start| options.iter().map(|end| joined(start, end))).collect();
        }
        translations
    }

    fn translate_piece(&self, names: &Names, piece: &Piece, keeps_rows: bool) -> Vec<Translated> {
        let mention = match piece {
            Piece::Text(text) => return vec![Translated { text: text.clone(), subjects: Vec::new() }],
            Piece::Name(mention) | Piece::Size(mention) | Piece::Sum(mention) => mention,
        };
        let named = self.subjects_named(names, mention);
        if named.is_empty() && mention.base == "i" {
            return vec![Translated { text: "i".to_owned(), subjects: Vec::new() }];
        } else if named.is_empty()
            && mention.base.len() == 2
            && mention.subscript.is_empty()
            && matches!(piece, Piece::Name(_))
        {
            // `NM` is a product.
            let letter =
                |at: usize| Piece::Name(Mention { base: mention.base[at..=at].to_owned(), subscript: String::new() });
            let product = Expression { pieces: vec![letter(0), Piece::Text("*".to_owned()), letter(1)], value: None };
            return self.translate(names, &product, false);
        }
        let row = names.row_of(mention);
        let text_for = |index: usize| {
            let subject = &self.subjects[index];
            match (piece, subject.value_type) {
                (Piece::Sum(_), _) => format!("sum({})", subject.quantity().text()),
                (Piece::Size(_), Type::String) => subject.quantity().text().to_owned(),
                (Piece::Size(_), _) => format!("abs({})", subject.name),
                // In "a string of length n", the only name is that of the length.
                (Piece::Name(_), Type::String) if row.is_empty() && subject.variable.has_letters() => {
                    subject.quantity().text().to_owned()
                }
                _ if keeps_rows && !row.is_empty() => format!("{}_{{{row}}}", subject.name),
                _ => subject.name.clone(),
            }
        };
        named.into_iter().map(|index| Translated { text: text_for(index), subjects: vec![index] }).collect()
    }
}

/// Whether the subscripts of a comparison matter, as they do in `A_i < A_{i+1}` and `P_i < i`.
pub fn tells_rows_apart(names: &Names, comparison: &Comparison) -> bool {
    // A sum is over all the rows.
    if [&comparison.left, &comparison.right].iter().any(|side| matches!(side.pieces[..], [Piece::Sum(_)])) {
        return false;
    }
    let mentions = || comparison.mentions();
    let rows: Vec<String> = mentions().map(|mention| names.row_of(mention)).filter(|row| !row.is_empty()).collect();
    // In `A_{i,j} ≤ K_i`, both are of the same row.
    let is_a_free_letter = |index: &str| {
        let is_a_letter = index.len() == 1 && index.starts_with(char::is_lowercase);
        is_a_letter && names.outline.values.iter().all(|value| value.name != index)
    };
    let is_any = |index: &str| (is_index(index) && !index.ends_with('1')) || is_a_free_letter(index);
    let means_every_row =
        |row: &String| (row.starts_with(&rows[0]) || rows[0].starts_with(row)) && row.split(',').all(is_any);
    !rows.iter().all(means_every_row) || mentions().any(|mention| mention.base == "i" && mention.subscript.is_empty())
}
