//! Saved vectors of chunks and questions.

use super::{Origin, Text};

/// One build of a corpus.
#[derive(Clone, Debug, Default)]
pub struct Embeddings {
    pub name: String,
    pub origin: Origin,
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default)]
pub struct Point {
    pub id: Text,
    /// Empty when only a ready-made position was saved.
    pub vector: Vec<f32>,
    pub position: Option<[f64; 2]>,
    pub text: Option<Text>,
    pub source: Option<Text>,
    pub kind: Option<Text>,
    /// Other saved fields by name. A list gives one entry for each member.
    pub fields: Vec<(Text, Text)>,
}

impl Point {
    pub fn is_query(&self) -> bool {
        self.kind.as_deref() == Some("query")
    }
}
