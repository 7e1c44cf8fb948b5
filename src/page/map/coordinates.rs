//! `map.csv`.

use foldhash::HashSet;

use crate::analysis::map::Map;

/// Collections often number their documents and their questions alike. Then questions get `query:`.
pub fn csv(map: &Map) -> String {
    let (chunks, queries) = map.points.split_at(map.chunks);
    let chunk_ids: HashSet<_> = chunks.iter().map(|chunk| &chunk.id).collect();
    let ids_clash = queries.iter().any(|query| chunk_ids.contains(&query.id));
    let mut csv = String::from("id,x,y\n");
    for (point, [x, y]) in map.points.iter().zip(&map.layout.positions) {
        let prefix = if ids_clash && point.is_query() { "query:" } else { "" };
        csv += &format!("{},{x},{y}\n", cell(&format!("{prefix}{}", point.id)));
    }
    csv
}

/// Quoted where need be, and never read as a formula by a spreadsheet.
fn cell(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.contains([',', '"', '\n', '\r', ';', '\t']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}
