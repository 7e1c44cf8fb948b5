//! Chunks and expected sources, from cells that hold lists in any of the usual shapes.

use std::borrow::Cow;

use crate::import::cell::Cell;
use crate::import::cell::literal;
use crate::model::{Chunk, Closeness, Judgment, Text};

const TEXT_KEYS: [&str; 8] = [
    "text",
    "content",
    "page_content",
    "pageContent",
    "chunk",
    "passage",
    "snippet",
    "description",
];
const SOURCE_KEYS: [&str; 14] = [
    "doc_id",
    "docId",
    "document_id",
    "source_id",
    "source",
    "doc",
    "file",
    "file_name",
    "filename",
    "path",
    "url",
    "id",
    "title",
    "name",
];
/// No id is this long: it is a passage.
const LONGEST_ID: usize = 250;

/// How a file writes its lists.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub separator: Option<&'a str>,
    /// The key that names a chunk's source, if not the first of the usual ones.
    pub source_key: Option<&'a str>,
}

/// Chunks best first. A chunk's source is empty where neither cell names one. Where ids and
/// passages cannot be matched up, the passages are kept unless the ids are `needed` for scoring.
pub fn chunks(contexts: &Cell, ids: &Cell, needed: bool, style: Style) -> Vec<Chunk> {
    let passages = read(&list(contexts, |text| split(text, style.separator)), passage, style);
    let named = read(&list(ids, |text| split_ids(text, style.separator)), named, style);
    let joined = |(named, passage): (&Chunk, Chunk)| Chunk {
        text: passage.text.or_else(|| named.text.clone()),
        closeness: named.closeness.or(passage.closeness),
        ..named.clone()
    };
    let has_sources = passages.iter().any(|passage| !passage.source.is_empty());
    match named.len() {
        _ if passages.is_empty() => named,
        count if count == passages.len() || (count == 1 && !has_sources) => {
            named.iter().cycle().zip(passages).map(joined).collect()
        }
        1.. if needed && !has_sources => named,
        _ => passages,
    }
}

/// From a list of ids, or an object that gives each id its grade.
pub fn judgments(cell: &Cell, separator: Option<&str>, relevance_level: f64) -> Vec<Judgment> {
    let judgment = |source: Text, grade: Option<f64>| match grade {
        Some(grade) => Judgment { source, grade, relevant: grade >= relevance_level },
        None => Judgment::expected(source),
    };
    let list = list(cell, |text| split_ids(text, separator));
    let graded = list.fields().iter().map(|(id, grade)| judgment(id.clone(), grade.number()));
    let listed = list.items().iter().filter_map(|item| {
        let source = if item.is_object() { item.first(&SOURCE_KEYS) } else { item };
        Some(judgment(source.text()?, item.first(&["grade", "relevance"]).number()))
    });
    let mut seen = foldhash::HashSet::default();
    let judgments = graded
        .chain(listed)
        .filter(|judgment| !judgment.source.eq_ignore_ascii_case("not available"));
    judgments.filter(|judgment| seen.insert(judgment.source.clone())).collect()
}

/// Whether the cell holds a list or an object, or the print of one.
pub fn is_list(cell: &Cell) -> bool {
    !cell.is_scalar() || cell.as_str().and_then(literal::parse).is_some()
}

/// The cell as a list, or as an object keyed by id.
fn list<'a>(cell: &'a Cell, split: impl Fn(&'a str) -> Vec<&'a str>) -> Cow<'a, Cell> {
    let list = match cell.as_str() {
        _ if cell.is_blank() => return Cow::Owned(Cell::Empty),
        Some(text) => Cow::Owned(literal::parse(text).unwrap_or_else(|| match split(text)[..] {
            [_] => cell.clone(),
            ref parts => Cell::List(parts.iter().map(|&part| part.into()).collect()),
        })),
        None => Cow::Borrowed(cell),
    };
    // An object may only wrap the list.
    if let [(_, inner @ Cell::List(items))] = list.fields()
        && items.iter().all(Cell::is_object)
    {
        return Cow::Owned(inner.clone());
    }
    let is_one_item = list.is_scalar()
        || !list.first(&TEXT_KEYS).is_blank()
        || !list.first(&SOURCE_KEYS).is_blank();
    if is_one_item { Cow::Owned(Cell::List(vec![list.into_owned()])) } else { list }
}

/// Any mark can occur inside a passage, so passages are split only where the user says.
fn split<'a>(text: &'a str, separator: Option<&str>) -> Vec<&'a str> {
    match separator.filter(|separator| !separator.is_empty()) {
        Some(separator) => text.split(separator).collect(),
        None => vec![text],
    }
}

fn split_ids<'a>(text: &'a str, separator: Option<&str>) -> Vec<&'a str> {
    // "a.md, b.md" is two ids, but "Crosby, Stills and Nash" is one.
    let has_no_phrase = text.split(',').all(|part| !part.trim().contains(' '));
    let usual = ["\n", "|", ";"].into_iter().chain(has_no_phrase.then_some(","));
    split(text, separator.into_iter().chain(usual).find(|mark| text.contains(mark)))
}

fn read(list: &Cell, of_text: fn(Text) -> Chunk, style: Style) -> Vec<Chunk> {
    let mut items: Vec<&Cell> = list.items().iter().collect();
    let rank = |item: &Cell| item.get("rank").number();
    if items.iter().all(|item| rank(item).is_some()) {
        items.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
    }
    let listed = items.into_iter().filter_map(|item| match item.items() {
        // A search returns pairs of a document and its score.
        [found, Cell::Number(score)] => Some(Chunk {
            closeness: Some(Closeness::Score(*score)),
            ..chunk(found, of_text, style)?
        }),
        _ => chunk(item, of_text, style),
    });
    let mut keyed: Vec<_> = list.fields().iter().collect();
    // An object of scores has no order but theirs. Ties fall as in trec_eval.
    if keyed.iter().all(|(_, score)| score.number().is_some()) {
        let order = |(id, score): &(Text, Cell)| (score.number(), id.clone());
        keyed.sort_by(|a, b| order(b).partial_cmp(&order(a)).unwrap_or(std::cmp::Ordering::Equal));
    }
    let keyed = keyed.into_iter().map(|(id, item)| {
        let chunk = match item.number() {
            Some(score) => Chunk { closeness: Some(Closeness::Score(score)), ..Chunk::default() },
            None => chunk(item, passage, style).unwrap_or_default(),
        };
        Chunk { source: id.clone(), ..chunk }
    });
    listed.chain(keyed).collect()
}

fn chunk(item: &Cell, of_text: fn(Text) -> Chunk, style: Style) -> Option<Chunk> {
    if !item.is_object() {
        return item.text().map(of_text);
    }
    let places = [item, item.get("metadata"), item.get("meta")];
    let field = |keys: &[&str]| {
        let cells = keys.iter().flat_map(|key| places.map(|place| place.get(key)));
        cells.filter(|cell| cell.is_scalar()).find_map(Cell::text)
    };
    let number = |keys: &[&str]| item.first(keys).number();
    let source = field(style.source_key.as_slice()).or_else(|| field(&SOURCE_KEYS));
    let score = number(&["score", "similarity", "relevance_score"]).map(Closeness::Score);
    Some(Chunk {
        id: field(&["chunk_id", "chunkId", "id"]).filter(|id| Some(id) != source.as_ref()),
        text: field(&TEXT_KEYS).or_else(|| item.text().filter(|_| source.is_none())),
        source: source.unwrap_or_default(),
        closeness: score.or(number(&["distance"]).map(Closeness::Distance)),
        rerank_score: number(&["rerank_score", "rerankScore"]),
    })
}

fn passage(text: Text) -> Chunk {
    Chunk { text: Some(text), ..Chunk::default() }
}

fn named(source: Text) -> Chunk {
    if source.len() > LONGEST_ID { passage(source) } else { Chunk { source, ..Chunk::default() } }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(contexts: &str, ids: &str, separator: Option<&str>) -> Vec<String> {
        let shown = |chunk: Chunk| format!("{}={}", chunk.source, chunk.text.unwrap_or_default());
        chunks(&contexts.into(), &ids.into(), true, Style { separator, source_key: None })
            .into_iter()
            .map(shown)
            .collect()
    }

    #[test]
    fn a_passage_is_split_only_where_the_user_says() {
        assert_eq!(read("a | b; c", "", None), ["=a | b; c"]);
        assert_eq!(read("a | b; c", "", Some("|")), ["=a", "=b; c"]);
    }

    #[test]
    fn ids_are_split_at_the_usual_marks_and_joined_to_their_passages() {
        assert_eq!(read("['x', 'y']", "a.md, b.md", None), ["a.md=x", "b.md=y"]);
        assert_eq!(read("", "Crosby, Stills and Nash", None), ["Crosby, Stills and Nash="]);
        assert_eq!(read("['x', 'y']", "a.md", None), ["a.md=x", "a.md=y"]);
        assert_eq!(read("x y z", "a|b|c", None), ["a=", "b=", "c="]);
    }

    #[test]
    fn objects_are_put_in_rank_order() {
        let ranked = "[{'rank': 2, 'doc_id': 7}, {'rank': 1, 'doc_id': 'b', 'text': 'x'}]";
        assert_eq!(read("", ranked, None), ["b=x", "7="]);
        assert_eq!(read("", "{'a': 0.1, 'b': 0.9, 'c': 0.9}", None), ["c=", "b=", "a="]);
        let document = "[Document(id='u', metadata={'source': 'a.md'}, page_content='x')]";
        assert_eq!(read(document, "", None), ["a.md=x"]);
    }

    #[test]
    fn a_grade_below_the_level_is_judged_but_not_expected() {
        let judged = judgments(&"{'a': 2, 'b': 0}".into(), None, 1.0);
        let read: Vec<_> = judged.iter().map(|j| (&*j.source, j.grade, j.relevant)).collect();
        assert_eq!(read, [("a", 2.0, true), ("b", 0.0, false)]);
    }
}
