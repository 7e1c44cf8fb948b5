//! The saved fields by which points can be picked out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::NAME;
use crate::analysis::map::Map;
use crate::text::words::{counted, cut};

const MOST_FIELDS: usize = 20;
/// Of a field with more values, only the commonest that recur are offered.
const MOST_VALUES: usize = 300;

#[derive(Serialize)]
pub struct Highlight<'a> {
    field: &'a str,
    value: &'a str,
    /// How many sources, or else points, have it: "12 artists".
    size: String,
    points: Vec<usize>,
}

/// The distinct names, the commonest first.
pub fn commonest<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut names: Vec<&str> = counts.keys().copied().collect();
    names.sort_by_cached_key(|name| Reverse(counts[name]));
    names
}

/// By field and then by value, both in alphabetical order.
pub fn all<'a>(map: &'a Map, source_word: &str) -> Vec<Highlight<'a>> {
    let mut fields = BTreeMap::<&str, BTreeMap<&str, Vec<usize>>>::new();
    for (index, point) in map.points.iter().enumerate() {
        let kind = point.kind.as_deref().filter(|_| !point.is_query()).map(|kind| ("kind", kind));
        let saved = point.fields.iter().map(|(name, value)| (&**name, &**value));
        for (name, value) in kind.into_iter().chain(saved) {
            if cut(name, NAME).1 == 0 && cut(value, NAME).1 == 0 {
                let points = fields.entry(name).or_default().entry(value).or_default();
                if points.last() != Some(&index) {
                    points.push(index);
                }
            }
        }
    }
    let of_field = |(field, values): (&'a str, BTreeMap<&'a str, Vec<usize>>)| {
        let mut values: Vec<_> = values.into_iter().collect();
        if values.len() > MOST_VALUES {
            values.retain(|(_, points)| points.len() > 1);
            // A field such as a title, whose values recur only by accident, groups nothing.
            if values.iter().map(|(_, points)| points.len()).sum::<usize>() * 10 < map.chunks {
                values.clear();
            }
            values.sort_by_key(|(_, points)| Reverse(points.len()));
            values.truncate(MOST_VALUES);
            values.sort();
        }
        let highlight = |(value, points): (&'a str, Vec<usize>)| {
            let sources: Option<BTreeSet<_>> =
                points.iter().map(|&point| map.points[point].source.as_ref()).collect();
            let size = match sources {
                Some(sources) if field != "kind" => counted(sources.len(), source_word),
                _ if points.iter().all(|&point| point < map.chunks) => {
                    counted(points.len(), "chunk")
                }
                _ => counted(points.len(), "point"),
            };
            Highlight { field, value, size, points }
        };
        values.into_iter().map(highlight).collect::<Vec<_>>()
    };
    let offered = fields.into_iter().map(of_field).filter(|values| !values.is_empty());
    offered.take(MOST_FIELDS).flatten().collect()
}
