//! The progress bar, on standard error.

use std::time::Duration;

use indicatif::ProgressStyle;

use crate::base::text;

#[derive(Default)]
pub struct ProgressBar {
    bar: Option<indicatif::ProgressBar>,
    pub shows_time_left: bool,
    pub is_hidden: bool,
}

impl ProgressBar {
    pub fn is_shown(&self) -> bool {
        self.bar.is_some()
    }

    pub fn show(&mut self, activity: &str, done: u64, total: u64, width: usize) {
        if self.is_hidden {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let time_left = if self.shows_time_left { "· {eta} left · " } else { "" };
            let template = format!("{{spinner}} {{bar:20}} {{pos}}/{{len}} {time_left}{{msg}}");
            let style = ProgressStyle::with_template(&template).expect("the template is valid");
            let bar = indicatif::ProgressBar::new(total).with_style(style);
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        if bar.length() != Some(total) {
            bar.set_length(total);
            bar.reset();
        }
        bar.set_position(done.min(total));
        // At the full width, the echo of Ctrl-C would wrap the line and leave the bar on the screen.
        let room = width.saturating_sub(if self.shows_time_left { 52 } else { 40 }).max(1);
        bar.set_message(text::clip(&text::escape(activity), room));
    }

    pub fn end(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Keeps the bar and what `write` prints from overwriting each other.
    pub fn hidden_during<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}
