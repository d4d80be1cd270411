//! The line that a long run shows on a terminal.

use std::time::Duration;

use coverc::{Goal, Number, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use super::estimate::Estimator;
use super::terminal;

/// Shorter runs show nothing.
const QUIET: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(120);
const STEPS: u64 = 1000;

#[derive(Clone, Copy, Default)]
pub enum Activity {
    #[default]
    Compiling,
    /// Waiting for a person to type, so the screen is theirs.
    Reading,
    Searching(Goal),
    /// Working through things that `Progress::found` counts, such as "records".
    Counting(&'static str),
    /// Anything else, such as "explaining".
    Doing(&'static str),
}

#[derive(Default)]
pub struct StatusLine {
    estimator: Estimator,
    /// When the current activity began and when the line was last drawn, since the start of the run.
    began: Duration,
    drawn: Duration,
    kind: Option<std::mem::Discriminant<Activity>>,
}

impl StatusLine {
    pub fn update(&mut self, now: Duration, activity: &Activity, progress: &Progress) {
        let kind = Some(std::mem::discriminant(activity));
        if kind != self.kind {
            *self = Self {
                began: now,
                kind,
                ..Self::default()
            };
        }
        let busy = (now - self.began).as_secs_f64();
        let left = (progress.fraction).and_then(|done| self.estimator.seconds_left(busy, done));
        if now < QUIET || now < self.drawn + REFRESH {
            return;
        }
        self.drawn = now;
        let (share, text) = match activity {
            Activity::Reading => return,
            Activity::Compiling => (None, "compiling".into()),
            Activity::Doing(what) => (None, (*what).into()),
            Activity::Counting(things) => tally(things, progress, busy, left),
            Activity::Searching(goal) if is_optimising(*goal, progress) => (None, race(progress)),
            Activity::Searching(_) => tally("solutions", progress, busy, left),
        };
        let text = format!("{} · {text}", clock(now.as_secs_f64()));
        draw(terminal::bar(), share, text);
    }
}

fn draw(bar: &ProgressBar, share: Option<f64>, text: String) {
    if bar.is_finished() {
        return;
    }
    let template = match (share, terminal::stderr_has_colour()) {
        (Some(_), true) => "{bar:14.cyan/dim} {percent:>2}% {msg}",
        (Some(_), false) => "{bar:14} {percent:>2}% {msg}",
        (None, _) => "{spinner} {msg}",
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style.progress_chars("━╸─").tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ "));
    }
    bar.update(|state| {
        state.set_len(STEPS);
        state.set_pos((share.unwrap_or(0.0).min(0.99) * STEPS as f64) as u64);
    });
    bar.set_message(text);
}

fn is_optimising(goal: Goal, progress: &Progress) -> bool {
    let is_proved = progress.best.is_some() && progress.best == progress.bound;
    matches!(goal, Goal::MinCost | Goal::MaxCost) && !is_proved && progress.found == 0.0
}

/// The share of the time that has passed, and the count so far with its rate and the time left.
fn tally(things: &str, progress: &Progress, busy: f64, left: Option<f64>) -> (Option<f64>, String) {
    let rate = |count: f64| short(count / busy.max(0.001));
    let found = progress.found;
    let mut text = match progress.nodes {
        nodes @ 1.. if found == 0.0 => format!("0 {things} · {} nodes/s", rate(nodes as f64)),
        _ => format!("{} {things} · {}/s", short(found), rate(found)),
    };
    match (left, progress.fraction) {
        (Some(left), _) => text += &format!(" · {} left (estimate)", clock(left.ceil())),
        (None, Some(_)) => text += " · time left unknown",
        (None, None) => {}
    }
    (left.map(|left| busy / (busy + left)), text)
}

/// The best cost and the bound as they close in.
fn race(progress: &Progress) -> String {
    let mut text = match &progress.best {
        Some(best) => format!("best {}", rounded(best)),
        None => "no cover yet".into(),
    };
    if let Some(bound) = &progress.bound {
        text += &format!(" · bound {}", rounded(bound));
    }
    if let Some(gap) = progress.gap {
        text += &format!(" · gap {gap}%");
    }
    text
}

/// A number with at most four decimal places.
fn rounded(number: &Number) -> String {
    let exact = number.to_string();
    let near = format!("{:.4}", number.to_f64());
    match exact.contains('/') || exact.len() > near.len() {
        true => near,
        false => exact,
    }
}

/// A count in at most seven characters or so.
fn short(count: f64) -> String {
    match count {
        ..1e4 => format!("{count:.0}"),
        ..1e6 => format!("{:.1}k", count / 1e3),
        ..1e9 => format!("{:.1}M", count / 1e6),
        ..1e12 => format!("{:.1}G", count / 1e9),
        _ => format!("{count:.1e}"),
    }
}

fn clock(seconds: f64) -> String {
    const DAY: u64 = 86_400;
    const YEAR: u64 = 365 * DAY;
    match seconds as u64 {
        whole @ ..60 => format!("{whole}s"),
        whole @ ..3600 => format!("{}m {:02}s", whole / 60, whole % 60),
        whole @ ..DAY => format!("{}h {:02}m", whole / 3600, whole / 60 % 60),
        whole if whole < 2 * YEAR => format!("{}d {}h", whole / DAY, whole / 3600 % 24),
        _ => format!("{} years", short(seconds / YEAR as f64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_is_called_an_estimate() {
        let mut progress = Progress::default();
        progress.found = 2_500_000.0;
        progress.fraction = Some(0.99);
        let (share, text) = tally("solutions", &progress, 50.0, Some(150.0));
        assert_eq!(text, "2.5M solutions · 50.0k/s · 2m 30s left (estimate)");
        assert_eq!(share, Some(0.25));
        let (share, text) = tally("solutions", &progress, 50.0, None);
        assert_eq!(text, "2.5M solutions · 50.0k/s · time left unknown");
        assert_eq!(share, None);
    }
}
