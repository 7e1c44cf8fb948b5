//! One question followed through the whole pipeline. Every part is optional.

use super::{Chunk, Metric, Origin, Score, Text};

/// Named values as text, in the order saved.
pub type Fields = Vec<(Text, Text)>;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub origin: Origin,
    /// The question's id in `run`.
    pub id: Option<Text>,
    pub run: Option<Text>,
    pub question: Option<Text>,
    /// The source that the indexing steps follow.
    pub source: Option<Text>,
    /// The data's own word for a source, in the singular.
    pub source_word: Option<&'static str>,
    pub chat_model: Option<Text>,
    pub embedding_model: Option<Text>,
    /// The record as it stands in its file.
    pub raw: Option<Text>,
    /// How much was loaded, each number with what it counts.
    pub counts: Vec<(Text, usize)>,
    pub loaded: Document,
    pub reshaped: Document,
    pub split: Split,
    pub store: Store,
    pub chunk_vector: Vec<f32>,
    pub query_vector: Vec<f32>,
    pub embed_ms: Option<f64>,
    pub search: Search,
    pub system_prompt: Option<Text>,
    pub user_prompt: Option<Text>,
    pub usage: Usage,
    pub answer: Option<Text>,
    /// The metric of each score.
    pub metrics: Vec<Metric>,
    pub scores: Vec<Score>,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub text: Option<Text>,
    pub metadata: Fields,
}

#[derive(Clone, Debug, Default)]
pub struct Split {
    pub size: Option<usize>,
    pub overlap: Option<usize>,
    /// Put before chunks that would not otherwise name their source.
    pub header: Option<Text>,
    pub pieces: Vec<Piece>,
    /// The id of the piece that the search ranked first.
    pub top: Option<Text>,
}

/// One chunk of the source that is followed.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub id: Option<Text>,
    pub text: Option<Text>,
}

#[derive(Clone, Debug, Default)]
pub struct Store {
    pub collection: Option<Text>,
    pub count: Option<usize>,
    pub id: Option<Text>,
    pub metadata: Fields,
}

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Best first, each with its kind. Those after the first `k` are near misses.
    pub results: Vec<(Chunk, Option<Text>)>,
    pub k: Option<usize>,
    pub ms: Option<f64>,
}

/// What the call to the model took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub ms: Option<f64>,
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub reasoning_tokens: Option<f64>,
}

impl Trace {
    /// Drops every document, chunk, prompt and answer text, and whatever may quote them.
    pub fn forget_text(&mut self) {
        self.raw = None;
        self.loaded = Document::default();
        self.reshaped = Document::default();
        self.store.metadata.clear();
        self.split.header = None;
        self.split.pieces.iter_mut().for_each(|piece| piece.text = None);
        self.search.results.iter_mut().for_each(|(chunk, _)| chunk.text = None);
        self.system_prompt = None;
        self.user_prompt = None;
        self.answer = None;
        for evidence in self.scores.iter_mut().filter_map(|score| score.evidence.as_mut()) {
            evidence.reason = None;
            evidence.claims.clear();
            evidence.reference_claims.clear();
            evidence.questions.clear();
        }
    }

    /// Every piece of metadata, as its name and value.
    pub fn metadata_mut(&mut self) -> impl Iterator<Item = &mut (Text, Text)> {
        [&mut self.loaded.metadata, &mut self.reshaped.metadata, &mut self.store.metadata]
            .into_iter()
            .flatten()
    }

    /// Every string that came from the file, metadata and the judge's evidence included.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut Text> {
        let mut optional = vec![
            &mut self.id,
            &mut self.run,
            &mut self.question,
            &mut self.source,
            &mut self.chat_model,
            &mut self.embedding_model,
            &mut self.raw,
            &mut self.loaded.text,
            &mut self.reshaped.text,
            &mut self.split.header,
            &mut self.split.top,
            &mut self.store.collection,
            &mut self.store.id,
            &mut self.system_prompt,
            &mut self.user_prompt,
            &mut self.answer,
        ];
        let mut texts: Vec<&mut Text> = self.counts.iter_mut().map(|(label, _)| label).collect();
        let metadata =
            [&mut self.loaded.metadata, &mut self.reshaped.metadata, &mut self.store.metadata];
        texts.extend(metadata.into_iter().flatten().flat_map(|(name, value)| [name, value]));
        for piece in &mut self.split.pieces {
            optional.extend([&mut piece.id, &mut piece.text]);
        }
        for (chunk, kind) in &mut self.search.results {
            texts.push(&mut chunk.source);
            optional.extend([&mut chunk.id, &mut chunk.text, kind]);
        }
        for evidence in self.scores.iter_mut().filter_map(|score| score.evidence.as_deref_mut()) {
            optional.extend([&mut evidence.label, &mut evidence.reason]);
            texts.extend(evidence.found.iter_mut().flatten());
            texts.extend(evidence.questions.iter_mut().map(|(question, _)| question));
            for claim in evidence.claims.iter_mut().chain(&mut evidence.reference_claims) {
                texts.push(&mut claim.text);
                optional.extend([&mut claim.label, &mut claim.reason]);
            }
        }
        texts.into_iter().chain(optional.into_iter().flatten())
    }
}
