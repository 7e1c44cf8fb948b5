//! Names and ids, which join things up and so must change in the same way everywhere.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Known, credential, distinct, path, private};
use crate::import::passage;
use crate::model::{Attempt, Companions, Inputs, Run, Score, Text};

/// With `hide_text`, a name of more words than this is taken for text.
const MOST_WORDS: usize = 10;
/// The same for a name that ends as a sentence does.
const MOST_WORDS_WITH_STOP: usize = 3;

/// Sees a name, and may give another for it.
type Visitor<'a> = dyn FnMut(&str) -> Option<Text> + 'a;

pub fn clean(inputs: &mut Inputs, hide_text: bool, known: &mut Known) {
    let hidden_passage = |name: &str| hide_text.then(|| hash_of_text(name)).flatten();
    let suspects = gather(inputs, |name| {
        memchr::memchr2(b'/', b'\\', name.as_bytes()).is_some() || hidden_passage(name).is_some()
    });
    suspects.iter().for_each(|name| known.add_homes(name));
    let clean = |name: &str, depth| match hidden_passage(name) {
        Some(hash) => format!("{} #{hash}", passage::WORD),
        None => path::shortened_name(&credential::without_any(name), depth).into_owned(),
    };
    let renamed = distinct::renamed(suspects.iter().map(String::as_str), clean);
    let changed = renamed.into_iter().filter(|(old, new)| old != new);
    let names: HashMap<&str, Text> = changed.map(|(old, new)| (old, new.into())).collect();
    if !names.is_empty() {
        let new = |name: &str| names.get(name).cloned();
        inputs.runs.par_iter_mut().for_each(|run| in_run(run, &mut { new }));
        in_companions(&mut inputs.companions, &mut { new });
    }
}

/// For a name that was made from a passage, or that is one: harnesses often save text as the source.
fn hash_of_text(name: &str) -> Option<String> {
    let has_stop = name.trim_end().ends_with(['.', '!', '。', '！']);
    let most_words = if has_stop { MOST_WORDS_WITH_STOP } else { MOST_WORDS };
    let made = || private::is_prose(name, most_words).then(|| passage::source(name));
    passage_hash(name).map(str::to_owned).or_else(|| passage_hash(&made()?).map(str::to_owned))
}

/// The hash that ends a name made by [`passage::source`], whose other words are the chunk's own.
fn passage_hash(name: &str) -> Option<&str> {
    let hash = name.get(name.len().checked_sub(10)?..)?.strip_prefix(" #")?;
    hash.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(hash)
}

/// Each wanted name once.
fn gather(inputs: &mut Inputs, is_wanted: impl Fn(&str) -> bool + Sync) -> BTreeSet<String> {
    let gather_from = |walk: &mut dyn FnMut(&mut Visitor)| {
        let mut found = HashSet::default();
        walk(&mut |name| {
            if is_wanted(name) && !found.contains(name) {
                found.insert(name.to_owned());
            }
            None
        });
        found
    };
    let runs = inputs.runs.par_iter_mut();
    let mut found: Vec<_> = runs.map(|run| gather_from(&mut |visit| in_run(run, visit))).collect();
    found.push(gather_from(&mut |visit| in_companions(&mut inputs.companions, visit)));
    found.into_iter().flatten().collect()
}

fn each<'a>(names: impl IntoIterator<Item = &'a mut Text>, visit: &mut Visitor) {
    for name in names {
        if let Some(new) = visit(name) {
            *name = new;
        }
    }
}

fn in_run(run: &mut Run, visit: &mut Visitor) {
    let optional = [&mut run.setup, &mut run.label, &mut run.dataset];
    for name in optional.into_iter().flatten().chain([&mut run.name]) {
        if let Some(new) = visit(name) {
            *name = new.to_string();
        }
    }
    run.attempts.iter_mut().for_each(|attempt| in_attempt(attempt, visit));
}

fn in_attempt(attempt: &mut Attempt, visit: &mut Visitor) {
    let question = &mut attempt.question;
    each(question.id.iter_mut().chain(&mut question.group), visit);
    // Judgments are shared between runs, and stay so unless one changes.
    for i in 0..question.judgments.len() {
        if let Some(new) = visit(&question.judgments[i].source) {
            Arc::make_mut(&mut question.judgments)[i].source = new;
        }
    }
    for chunk in &mut attempt.chunks {
        each(chunk.id.iter_mut().chain([&mut chunk.source]), visit);
    }
    for candidate in &mut attempt.candidates {
        each(candidate.id.iter_mut().chain([&mut candidate.source]), visit);
    }
    each(attempt.found.iter_mut().flatten().map(|found| &mut found.source), visit);
    in_scores(&mut attempt.scores, visit);
}

fn in_scores(scores: &mut [Score], visit: &mut Visitor) {
    let evidence = scores.iter_mut().filter_map(|score| score.evidence.as_mut());
    each(evidence.flat_map(|evidence| evidence.found.iter_mut().flatten()), visit);
}

fn in_companions(companions: &mut Companions, visit: &mut Visitor) {
    for point in companions.embeddings.iter_mut().flat_map(|build| &mut build.points) {
        each(point.source.iter_mut().chain([&mut point.id]), visit);
        each(point.fields.iter_mut().map(|(_, value)| value), visit);
    }
    for trace in &mut companions.traces {
        let ids = [&mut trace.id, &mut trace.split.top, &mut trace.store.id];
        let names = [&mut trace.run, &mut trace.source, &mut trace.store.collection];
        let models = [&mut trace.chat_model, &mut trace.embedding_model];
        each(ids.into_iter().chain(names).chain(models).flatten(), visit);
        each(trace.split.pieces.iter_mut().flat_map(|piece| &mut piece.id), visit);
        for (chunk, _) in &mut trace.search.results {
            each(chunk.id.iter_mut().chain([&mut chunk.source]), visit);
        }
        each(trace.metadata_mut().map(|(_, value)| value), visit);
        in_scores(&mut trace.scores, visit);
    }
    for consistency in &mut companions.consistency {
        for batch in &mut consistency.batches {
            each(batch.sources.iter_mut().chain([&mut batch.question]), visit);
        }
        for alone in &mut consistency.alone {
            each([&mut alone.source, &mut alone.question], visit);
        }
    }
}
