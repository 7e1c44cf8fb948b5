//! `hide_text`: chunks, prompts and answers go, with whatever may quote them. Verdicts and counts stay.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::{HIDDEN, pattern};
use crate::model::{Attempt, Inputs, Run, Score, Text};

/// A label or field of more characters than this is text rather than a name.
const LONGEST_NAME: usize = 40;
const TEXT_FIELDS: [&str; 7] =
    ["text", "content", "preview", "snippet", "summary", "body", "answer"];

/// Messages quote what they could not read, and also the names of columns and runs, which are short.
static QUOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*"|`[^`]*`"#));
const LONGEST_QUOTED_NAME: usize = 26;
static EXCEPTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)[A-Z][A-Za-z]*(?:Error|Exception)(?-u:\b)"));

pub fn forget_text(inputs: &mut Inputs) {
    number_answers(&mut inputs.runs);
    for run in &mut inputs.runs {
        run.attempts.iter_mut().for_each(forget_attempt);
        run.remarks.iter_mut().for_each(|remark| unquote(remark, LONGEST_QUOTED_NAME));
    }
    let companions = &mut inputs.companions;
    for trace in &mut companions.traces {
        trace.forget_text();
        forget_evidence(&mut trace.scores);
    }
    for point in companions.embeddings.iter_mut().flat_map(|build| &mut build.points) {
        if !point.is_query() {
            point.text = None;
        }
        point.fields.retain(|(name, value)| {
            let name = name.to_lowercase();
            is_name(value) && !TEXT_FIELDS.iter().any(|word| name.contains(word))
        });
    }
    for warning in inputs.warnings.iter_mut().chain(&mut companions.skipped) {
        unquote(&mut warning.message, LONGEST_QUOTED_NAME);
    }
    companions.failures.iter_mut().for_each(|failure| unquote(&mut failure.cause, 0));
}

/// Findings rest on whether an answer is empty or the same as another, which gives nothing away.
/// A hash would: a short answer can be guessed from it.
fn number_answers(runs: &mut [Run]) {
    let mut numbers: HashMap<Text, usize> = HashMap::default();
    let attempts = runs.iter_mut().flat_map(|run| &mut run.attempts);
    let answers = attempts.filter_map(|attempt| attempt.answer.as_mut());
    for answer in answers.filter(|answer| !answer.trim().is_empty()) {
        let next = numbers.len() + 1;
        let number = numbers.entry(answer.clone()).or_insert(next);
        *answer = format!("(hidden answer {number})").into();
    }
}

fn forget_attempt(attempt: &mut Attempt) {
    // An error may quote the prompt or the output, so only its kind is kept.
    if let Some(error) = &mut attempt.error {
        *error = EXCEPTION.find(error).map_or(HIDDEN, |kind| kind.as_str()).into();
    }
    attempt.question.reference = None;
    attempt.question.note = None;
    attempt.chunks.iter_mut().for_each(|chunk| chunk.text = None);
    forget_evidence(&mut attempt.scores);
}

fn forget_evidence(scores: &mut [Score]) {
    let forget_label = |label: &mut Option<Text>| {
        label.iter_mut().filter(|label| !is_name(label)).for_each(|label| *label = HIDDEN.into());
    };
    for evidence in scores.iter_mut().filter_map(|score| score.evidence.as_deref_mut()) {
        evidence.reason = None;
        evidence.questions.clear();
        forget_label(&mut evidence.label);
        for claim in evidence.claims.iter_mut().chain(&mut evidence.reference_claims) {
            claim.text = HIDDEN.into();
            claim.reason = None;
            forget_label(&mut claim.label);
        }
    }
}

fn is_name(text: &str) -> bool {
    text.chars().nth(LONGEST_NAME).is_none() && !is_prose(text, 3)
}

/// Whether it is longer than `most` words. Scripts that use no spaces count two letters as a word.
pub fn is_prose(text: &str, most: usize) -> bool {
    let is_unspaced =
        |letter: &char| matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{9fff}');
    let unspaced = if text.is_ascii() { 0 } else { text.chars().filter(is_unspaced).count() };
    text.split_ascii_whitespace().take(most + 1).count() + unspaced / 2 > most
}

fn unquote(message: &mut String, longest_kept: usize) {
    let unquoted = QUOTATION.replace_all(message, |quoted: &regex::Captures| {
        if quoted[0].len() > longest_kept { HIDDEN.to_owned() } else { quoted[0].to_owned() }
    });
    *message = unquoted.into_owned();
}
