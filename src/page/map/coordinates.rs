//! `map.csv`.

use foldhash::HashSet;

use crate::analysis::map::Map;
use crate::text::spreadsheet::inert;

/// Collections often number their documents and their questions alike. Then questions get `query:`.
pub fn csv(map: &Map) -> String {
    let (chunks, queries) = map.points.split_at(map.chunks);
    let chunk_ids: HashSet<_> = chunks.iter().map(|chunk| &chunk.id).collect();
    let ids_clash = queries.iter().any(|query| chunk_ids.contains(&query.id));
    let rows = map.points.iter().zip(&map.layout.positions).map(|(point, [x, y])| {
        let prefix = if ids_clash && point.is_query() { "query:" } else { "" };
        [inert(&format!("{prefix}{}", point.id)), x.to_string(), y.to_string()]
    });
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in std::iter::once(["id", "x", "y"].map(String::from)).chain(rows) {
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("only text was written")
}
