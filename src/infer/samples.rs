//! Prepares a problem's inputs for inference.

/// One known input, with one space between its tokens and no empty lines at its end.
#[derive(Clone, Debug)]
pub struct Sample {
    pub name: String,
    pub text: String,
}

impl Sample {
    /// Returns `None` if the input is empty or is not text.
    pub fn new(name: &str, bytes: &[u8]) -> Option<Self> {
        let lines = str::from_utf8(bytes).ok()?.trim_ascii_end().lines();
        let text: String =
            lines.map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect();
        let is_text = !text.is_empty() && !text.contains(|c: char| c.is_control() && c != '\n');
        is_text.then(|| Self { name: name.to_owned(), text })
    }

    pub fn lines(&self) -> Vec<Vec<&str>> {
        self.text.lines().map(|line| line.split_ascii_whitespace().collect()).collect()
    }
}
