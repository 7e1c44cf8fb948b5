//! The trace file as it is saved. The doc comments become its JSON Schema.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::import::json::{self, Name, Whole, Words};
use crate::import::native::Metrics;

/// The keys of an object that the format does not have.
pub type Unknown = BTreeMap<String, IgnoredAny>;

/// One question followed through the whole pipeline. Every part is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(title = "Trace")]
pub struct TraceFile {
    /// The question's text.
    pub question: Option<Words>,
    /// The question's id in the runs, from which its expected sources are taken.
    pub id: Option<Name>,
    /// The name of the run that gave this answer.
    pub run: Option<Name>,
    /// The source that the indexing steps follow: that of the chunk that ranked first.
    pub source: Option<Name>,
    /// The same as `source`, where the sources are artists.
    pub artist: Option<Name>,
    /// The model that answered.
    pub chat_model: Option<Words>,
    /// The model that made the vectors.
    pub embedding_model: Option<Words>,
    /// How many search results went into the prompt. The default is all of them.
    #[serde(default, deserialize_with = "json::count")]
    pub k: Option<usize>,
    /// The source as it was loaded.
    pub load: Option<SavedDocument>,
    /// The source as it was rewritten for search.
    pub reshape: Option<SavedDocument>,
    /// The source's chunks.
    pub split: Option<SavedSplit>,
    /// The record of the chunk that ranked first.
    pub store: Option<SavedStore>,
    /// The vector of the chunk that ranked first.
    pub chunk_vector: Option<Vec<f64>>,
    /// The question's vector.
    pub query_vector: Option<Vec<f64>>,
    /// How long embedding the question took, in milliseconds.
    #[serde(default, deserialize_with = "json::number")]
    pub embed_ms: Option<f64>,
    /// What the search returned.
    pub search: Option<SavedSearch>,
    /// The messages that the model was sent.
    pub prompt: Option<SavedPrompt>,
    /// The call to the model.
    pub llm: Option<SavedCall>,
    /// Scores by name, as in a run.
    pub metrics: Option<Metrics>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "Document")]
pub struct SavedDocument {
    /// In `load`, the record as it stands in its file, such as a line of CSV.
    #[serde(alias = "rawCsvLine")]
    pub raw: Option<Words>,
    /// In `load`, how much was read, by what it counts: {"rows in the file": 51}.
    pub counts: Option<IndexMap<String, Whole>>,
    #[schemars(skip)]
    #[serde(default, deserialize_with = "json::count")]
    pub artist_row_count: Option<usize>,
    #[schemars(skip)]
    #[serde(default, deserialize_with = "json::count")]
    pub release_row_count: Option<usize>,
    /// The document's text.
    #[serde(alias = "pageContent")]
    pub text: Option<Words>,
    /// What is kept beside the text, under any keys.
    pub metadata: Option<Map<String, Value>>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "Split")]
pub struct SavedSplit {
    /// The splitter's size setting.
    #[serde(default, deserialize_with = "json::count")]
    pub chunk_size: Option<usize>,
    /// The splitter's overlap setting.
    #[serde(default, deserialize_with = "json::count")]
    pub chunk_overlap: Option<usize>,
    /// Text put before the chunks that would not otherwise name their source.
    pub header: Option<Words>,
    /// The source's chunks, in order.
    pub chunks: Option<Vec<SavedPiece>>,
    /// The id of the chunk that ranked first.
    pub top_chunk_id: Option<Name>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Piece")]
pub struct SavedPiece {
    /// The chunk's id.
    pub id: Option<Name>,
    /// The chunk's text, with its header if it has one.
    pub text: Option<Words>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Store")]
pub struct SavedStore {
    /// The name of the collection or index.
    pub collection: Option<Name>,
    /// How many records it holds.
    #[serde(default, deserialize_with = "json::count")]
    pub count: Option<usize>,
    /// The record's id.
    pub id: Option<Name>,
    /// What is stored beside the vector, under any keys.
    pub metadata: Option<Map<String, Value>>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "Search")]
pub struct SavedSearch {
    /// Best first. Those after the first `k` are shown as near misses.
    pub results: Option<Vec<SavedHit>>,
    /// How long the search took, in milliseconds.
    #[serde(default, deserialize_with = "json::number")]
    pub search_ms: Option<f64>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "SearchResult")]
pub struct SavedHit {
    /// Its place in the list, from 1. The default is its position.
    #[serde(default, deserialize_with = "json::count")]
    pub rank: Option<usize>,
    /// The chunk's id.
    pub id: Option<Name>,
    /// The page, file or document that it comes from. The default is its id, or else its text.
    #[serde(alias = "artist")]
    pub source: Option<Name>,
    /// The kind of chunk, such as "profile".
    pub kind: Option<Name>,
    /// The search distance, where lower is closer.
    #[serde(default, deserialize_with = "json::number")]
    pub distance: Option<f64>,
    /// The search score, where higher is closer.
    #[serde(default, deserialize_with = "json::number")]
    pub score: Option<f64>,
    /// The chunk's text.
    pub text: Option<Words>,
    /// The start of the chunk's text, where the whole is not saved.
    pub preview: Option<Words>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Prompt")]
pub struct SavedPrompt {
    /// The system message, filled in.
    pub system: Option<Words>,
    /// The user message, filled in.
    #[serde(alias = "human")]
    pub user: Option<Words>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "Call")]
pub struct SavedCall {
    /// How long it took, in milliseconds.
    #[serde(default, deserialize_with = "json::number")]
    pub ms: Option<f64>,
    /// The tokens of the prompt.
    #[serde(default, deserialize_with = "json::number")]
    pub input_tokens: Option<f64>,
    /// The tokens of the answer.
    #[serde(default, deserialize_with = "json::number")]
    pub output_tokens: Option<f64>,
    /// The tokens spent on hidden reasoning.
    #[serde(default, deserialize_with = "json::number")]
    pub reasoning_tokens: Option<f64>,
    /// The answer, as plain text or Markdown.
    pub answer: Option<Name>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}
