//! What the reader should know about how the files were read.

use askama::Template;

use crate::model::Problem;
use crate::page::Context;
use crate::text::Html;
use crate::text::words::{counted, shortened};

const MOST_LINES: usize = 50;

#[derive(Template)]
#[template(path = "parts/input.html")]
struct View {
    urgent: bool,
    title: String,
    lines: Vec<String>,
    more: usize,
}

fn view(urgent: bool, lines: Vec<String>, title: impl Fn(usize) -> String) -> Html {
    if lines.is_empty() {
        return Html::default();
    }
    Html::of(&View {
        urgent,
        title: title(lines.len()),
        more: lines.len().saturating_sub(MOST_LINES),
        lines: lines
            .iter()
            .take(MOST_LINES)
            .map(|line| shortened(line, 500).into_owned())
            .collect(),
    })
}

/// The broken files that `--keep-going` passed over.
pub fn failures(context: &Context) -> Html {
    let line = |problem: &Problem| {
        let parts = [
            problem.origin.as_ref().map(|origin| origin.shown.as_str()),
            problem.place.as_deref(),
            Some(&problem.cause),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
    };
    let lines = context.study.companions.failures.iter().map(line).collect();
    view(true, lines, |count| {
        format!("This report leaves out {} that could not be read", counted(count, "file"))
    })
}

/// Warnings, then `notices`, then the files that were skipped.
pub fn remarks(context: &Context, notices: &[String]) -> Html {
    let warnings = context.study.warnings.iter().map(ToString::to_string);
    let skipped =
        context.study.companions.skipped.iter().map(|skipped| format!("Skipped {skipped}"));
    let lines = warnings.chain(notices.iter().cloned()).chain(skipped).collect();
    let warned = context.study.warnings.len();
    view(false, lines, |count| match (warned, count - warned) {
        (0, notes) => format!("{} on the input", counted(notes, "note")),
        (warned, 0) => format!("⚠ {} about the input", counted(warned, "warning")),
        (warned, notes) => {
            format!("⚠ {} and {} on the input", counted(warned, "warning"), counted(notes, "note"))
        }
    })
}
