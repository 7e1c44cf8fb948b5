//! Names for chunks that were saved without a source.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Run, Text};

/// The [`Run::source_word`] of a run in which some source is made from a chunk's text.
pub const WORD: &str = "passage";

/// The opening words and a short hash of the whole, which ignores how the text is spaced.
pub fn source(text: &str) -> Text {
    const OPENING: usize = 40;
    let mut plain = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        plain.push_str(word);
        plain.push(' ');
    }
    let plain = plain.trim_end();
    let hash = xxh3_64(plain.as_bytes()) >> 32;
    match plain.char_indices().nth(OPENING) {
        Some((end, _)) => {
            let end = plain[..end].rfind(' ').filter(|space| *space > end / 2).unwrap_or(end);
            format!("{}… #{hash:08x}", &plain[..end]).into()
        }
        None => format!("{plain} #{hash:08x}").into(),
    }
}

/// Gives each chunk without a source its id, or else a name made from its text.
pub(super) fn name_chunks(run: &mut Run) {
    let chunks = run.attempts.iter_mut().flat_map(|attempt| &mut attempt.chunks);
    for chunk in chunks.filter(|chunk| chunk.source.is_empty()) {
        chunk.source = chunk.id.clone().unwrap_or_else(|| {
            run.source_word = Some(WORD);
            source(chunk.text.as_deref().unwrap_or_default())
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_is_known_by_its_whole_text_however_spaced() {
        let opening = "Chunks of one page often open with the very same heading";
        assert!(source(opening).starts_with("Chunks of one page often open with the… #"));
        assert_eq!(source(opening), source(&format!(" {}\n", opening.replace(' ', "\r\n"))));
        assert_ne!(source(&format!("{opening}: one")), source(&format!("{opening}: two")));
    }
}
