//! Free text. Messages from programs are cleaned thoroughly; what is being evaluated, barely at all.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::{HIDDEN, Known, credential, path, pattern, stack, then};
use crate::model::{Attempt, Companions, Run, Score, Text, Warning};

/// Plain words only, which are searched for at the speed of memory: nearly all of the input passes here.
static CONTENT_CLUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"://|/home/|Users[/\\]|{}", credential::TOKEN_STARTS)));

pub struct Prose {
    /// Longest first, so that a value goes whole rather than around another that it holds.
    values: Vec<String>,
    homes: Vec<String>,
}

impl Prose {
    pub fn new(known: Known) -> Self {
        let mut values = Vec::from_iter(known.values);
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self { values, homes: Vec::from_iter(known.homes) }
    }

    pub fn clean_run(&self, run: &mut Run) {
        run.remarks.iter_mut().for_each(|remark| self.message(remark));
        run.attempts.iter_mut().for_each(|attempt| self.clean_attempt(attempt));
    }

    pub fn clean_warnings(&self, warnings: &mut [Warning]) {
        warnings.iter_mut().for_each(|warning| self.message(&mut warning.message));
    }

    pub fn clean_companions(&self, companions: &mut Companions) {
        self.clean_warnings(&mut companions.skipped);
        for failure in &mut companions.failures {
            let parts = [&mut failure.cause, &mut failure.remedy];
            parts.into_iter().chain(&mut failure.place).for_each(|part| self.message(part));
        }
        for point in companions.embeddings.iter_mut().flat_map(|build| &mut build.points) {
            point.text.iter_mut().for_each(|text| self.content(text));
            point.fields.iter_mut().for_each(|field| self.field(field));
        }
        for trace in &mut companions.traces {
            trace.metadata_mut().for_each(|field| self.field(field));
            self.clean_scores(&mut trace.scores);
            trace.texts_mut().for_each(|text| self.content(text));
        }
    }

    fn clean_attempt(&self, attempt: &mut Attempt) {
        attempt.error.iter_mut().for_each(|error| self.message(error));
        let question = &mut attempt.question;
        let own =
            [&mut attempt.answer, &mut question.text, &mut question.reference, &mut question.note];
        let chunks = attempt.chunks.iter_mut().map(|chunk| &mut chunk.text);
        own.into_iter().chain(chunks).flatten().for_each(|text| self.content(text));
        // Some harnesses save the crash where the answer should be.
        if let Some(crash) = attempt.answer.as_mut().filter(|answer| stack::is_trace(answer)) {
            self.message(crash);
        }
        self.clean_scores(&mut attempt.scores);
    }

    fn clean_scores(&self, scores: &mut [Score]) {
        for evidence in scores.iter_mut().filter_map(|score| score.evidence.as_deref_mut()) {
            evidence.reason.iter_mut().for_each(|reason| self.message(reason));
            evidence.label.iter_mut().for_each(|label| self.message(label));
            evidence.questions.iter_mut().for_each(|(question, _)| self.content(question));
            for claim in evidence.claims.iter_mut().chain(&mut evidence.reference_claims) {
                self.content(&mut claim.text);
                claim.reason.iter_mut().for_each(|reason| self.message(reason));
            }
        }
    }

    /// A piece of metadata, where a plain `key` or `token` more likely names a chunk than unlocks anything.
    fn field(&self, (name, value): &mut (Text, Text)) {
        if !["key", "token"].contains(&&**name) && credential::is_secret(name, value) {
            *value = HIDDEN.into();
        } else {
            self.content(value);
        }
    }

    fn message<T: AsRef<str> + From<String>>(&self, text: &mut T) {
        let mut clean = replaced(text.as_ref().into(), &self.values, HIDDEN);
        clean = then(clean, stack::without_frames);
        clean = then(clean, credential::without_any);
        if memchr::memchr2(b'/', b'\\', clean.as_bytes()).is_some() {
            clean = then(clean, |text| path::shortened(text, 1));
        }
        if let Cow::Owned(clean) = clean {
            *text = clean.into();
        }
    }

    /// A path here is most likely part of a manual, so only home folders known to be real are cut.
    fn content(&self, text: &mut Text) {
        if CONTENT_CLUE.is_match(text) {
            let clean = replaced(credential::without_certain(text), &self.homes, "…/");
            if let Cow::Owned(clean) = clean {
                *text = clean.into();
            }
        }
    }
}

fn replaced<'a>(text: Cow<'a, str>, unwanted: &[String], with: &str) -> Cow<'a, str> {
    unwanted.iter().fold(text, |text, unwanted| {
        if text.contains(unwanted) { text.replace(unwanted, with).into() } else { text }
    })
}
