//! Checks and repairs strings of balanced brackets. Characters are given as indices into the alphabet.

const PAIRS: [[char; 2]; 4] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>']];

#[derive(Clone, Debug)]
pub struct Brackets {
    /// The opening bracket comes first.
    pub pairs: Vec<[i128; 2]>,
    pub filler: Option<i128>,
}

impl Brackets {
    /// Returns `None` if the alphabet has no pair of brackets.
    pub fn of(alphabet: &[char]) -> Option<Self> {
        let index_of = |wanted: char| alphabet.iter().position(|&c| c == wanted).map(|index| index as i128);
        let pairs: Vec<[i128; 2]> =
            PAIRS.iter().filter_map(|&[opening, closing]| Some([index_of(opening)?, index_of(closing)?])).collect();
        let filler = (0..alphabet.len() as i128).find(|index| !pairs.as_flattened().contains(index));
        (!pairs.is_empty()).then_some(Self { pairs, filler })
    }

    fn pair_of(&self, character: i128) -> Option<[i128; 2]> {
        self.pairs.iter().copied().find(|pair| pair.contains(&character))
    }

    pub fn find_unmatched(&self, string: &[i128]) -> Option<usize> {
        let mut open: Vec<usize> = Vec::new();
        for (position, &character) in string.iter().enumerate() {
            match self.pair_of(character) {
                Some([opening, _]) if character == opening => open.push(position),
                Some([opening, _]) if open.pop().is_none_or(|last| string[last] != opening) => return Some(position),
                _ => {}
            }
        }
        open.pop()
    }

    /// Balances a string by changing the characters that cannot stay. A balanced string is left as it is. So is the
    /// last character of one that cannot be balanced, because its length is odd and it may hold only brackets.
    pub fn balance(&self, string: &mut [i128]) {
        let (length, mut awaited) = (string.len(), Vec::new());
        for (position, character) in string.iter_mut().enumerate() {
            // How many of the remaining characters, from this one on, are not needed to close what is open.
            let spare = length - position - awaited.len();
            let pair = self.pair_of(*character);
            match pair {
                None if spare > 0 => {}
                Some([opening, closing]) if spare >= 2 && (*character == opening || awaited.is_empty()) => {
                    *character = opening;
                    awaited.push(closing);
                }
                _ => *character = awaited.pop().or(self.filler).unwrap_or(*character),
            }
        }
    }
}
