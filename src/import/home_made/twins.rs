//! Columns in pairs, such as `expected_intent` and `predicted_intent`: what was wanted, and what
//! the system gave.

use foldhash::HashMap;

use super::sheet::{Column, Sheet};
use crate::import::aliases::is_among;
use crate::model::catalogue::words;

const WANTED: &str = "expected gold golden true gt truth reference ref target ideal";
const GIVEN: &str = "predicted pred prediction generated got detected model";
/// It is the right one beside a prediction, and the system's beside what was expected.
const EITHER: &str = "actual";
/// These add nothing to the word for a side, as in `ground_truth` and `generated_values`.
const FILLER: &str = "ground values";

#[derive(Clone, Copy)]
pub struct Twin<'a> {
    pub wanted: Column<'a>,
    pub given: Column<'a>,
}

pub fn find(sheet: &Sheet) -> Vec<Twin<'_>> {
    let mut sides: HashMap<Vec<String>, [Option<Column>; 3]> = HashMap::default();
    let mut subjects = Vec::new();
    for column in sheet.columns().filter(|column| !column.is_empty()) {
        let mut subject = words(column.name);
        subject.retain(|word| !is_among(word, FILLER));
        let side_of = |word: &str| [WANTED, EITHER, GIVEN].iter().position(|of| is_among(word, of));
        let mut ends =
            [0, subject.len().saturating_sub(1)].into_iter().filter(|_| subject.len() > 1);
        if let Some((end, side)) = ends.find_map(|end| Some((end, side_of(&subject[end])?))) {
            subject.remove(end);
            subjects.extend((!sides.contains_key(&subject)).then(|| subject.clone()));
            sides.entry(subject).or_default()[side].get_or_insert(column);
        }
    }
    let paired = |subject: &Vec<String>| {
        let mut columns = sides[subject].into_iter().flatten();
        Some(Twin { wanted: columns.next()?, given: columns.next_back()? })
    };
    subjects.retain(|subject| !subject.iter().any(|word| word == "error"));
    subjects.iter().filter_map(paired).collect()
}
