//! What Chroma's `collection.get()` returns, saved as JSON.

use serde::Deserialize;
use serde_json::Value;

use super::labels;
use super::line::Vector;
use crate::import::InputFile;
use crate::import::json::{self, Name, Words};
use crate::model::Problem;
use crate::model::embeddings::Point;

pub const WITHOUT_VECTORS: &str = "is from Chroma, but has no vectors: pass include=[\"embeddings\", \"documents\", \"metadatas\"] to get()";

#[derive(Deserialize)]
struct SavedGet {
    ids: Vec<Name>,
    embeddings: Option<Vec<Option<Vector>>>,
    documents: Option<Vec<Option<Words>>>,
    metadatas: Option<Vec<Value>>,
}

/// The result of `query()` has the same keys, but a list of ids for each query.
pub fn is_saved_get(sketch: &Value) -> bool {
    json::has(sketch, &["ids", "embeddings"])
        && sketch["ids"].is_array()
        && !sketch["ids"][0].is_array()
}

/// None when the vectors were not asked for.
pub fn points(file: &InputFile) -> Result<Option<Vec<Point>>, Problem> {
    if file.sketch()["embeddings"].is_string() {
        let remedy = "Call .tolist() on the embeddings before saving them.";
        return Err(file.problem("the vectors were saved as text", remedy).at("embeddings"));
    }
    let saved: SavedGet = file.json()?;
    let Some(vectors) = saved.embeddings else { return Ok(None) };
    let ids = saved.ids.len();
    for (name, count) in [
        ("embeddings", Some(vectors.len())),
        ("documents", saved.documents.as_ref().map(Vec::len)),
        ("metadatas", saved.metadatas.as_ref().map(Vec::len)),
    ] {
        if let Some(count) = count.filter(|&count| count != ids) {
            let cause = format!("`ids` has {ids} entries, but `{name}` has {count}");
            return Err(file.problem(cause, "Save the whole result of one get()."));
        }
    }
    let mut texts = saved.documents.into_iter().flatten();
    let mut metadata = saved.metadatas.into_iter().flatten();
    let point = |(id, vector): (Name, Option<Vector>)| {
        let mut fields = Vec::new();
        labels::add_field(&mut fields, "metadata", &metadata.next().unwrap_or_default());
        labels::settled(Point {
            id: id.0,
            vector: vector.map(|vector| vector.0).unwrap_or_default(),
            text: texts.next().flatten().and_then(Words::filled),
            fields,
            ..Point::default()
        })
    };
    Ok(Some(saved.ids.into_iter().zip(vectors).map(point).collect()))
}
