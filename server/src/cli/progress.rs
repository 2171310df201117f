//! Progress on standard error: a bar on a terminal, and an occasional line in a log.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use super::output;
use crate::report::wording::printable;

const STEPS: u64 = 1000;
const LINE_PERIOD: Duration = Duration::from_secs(30);

/// The bar goes when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    last_line: Mutex<Instant>,
}

impl Progress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{elapsed:>3} [{bar:24}] {wide_msg}").expect("a valid template");
        let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self { bar, last_line: Mutex::new(Instant::now()) }
    }

    /// `done` grows from 0 to 1.
    pub fn update(&self, done: f64, activity: &str) {
        let status = status(done, self.bar.elapsed(), activity);
        let mut last_line = self.last_line.lock();
        if self.bar.is_hidden() && last_line.elapsed() >= LINE_PERIOD {
            *last_line = Instant::now();
            output::say(&status);
        }
        self.bar.set_position((done * STEPS as f64) as u64);
        self.bar.set_message(status);
    }
}

fn status(done: f64, elapsed: Duration, activity: &str) -> String {
    // An estimate from the first moments would be noise.
    let known = (0.02..1.0).contains(&done) && elapsed >= Duration::from_secs(2);
    let left = known.then(|| format!(", about {} left", HumanDuration(elapsed.mul_f64((1.0 - done) / done))));
    format!("{:.0}%{}: {}", (100.0 * done).floor(), left.unwrap_or_default(), printable(activity))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_follows_the_pace_so_far() {
        assert_eq!(status(0.25, Duration::from_secs(10), "A.v"), "25%, about 30 seconds left: A.v");
        assert_eq!(status(0.0, Duration::from_secs(10), "A.v"), "0%: A.v");
    }
}
