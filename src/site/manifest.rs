//! The list of files that a render wrote: one relative path a line, then a checksum of the list.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

#[derive(Debug, Default)]
pub struct Manifest {
    /// Only paths that stay inside the folder.
    pub paths: BTreeSet<String>,
    /// The list is not as we wrote it, so it may name files that are not ours.
    pub edited: bool,
}

impl Manifest {
    pub fn parse(text: &str) -> Self {
        let paths: BTreeSet<String> =
            text.lines().filter(|line| stays_inside(line)).map(str::to_owned).collect();
        let edited = !text.lines().eq(written(paths.iter().map(String::as_str)).lines());
        Self { paths, edited }
    }
}

pub fn written<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    let list: String =
        paths.collect::<BTreeSet<_>>().into_iter().flat_map(|path| [path, "\n"]).collect();
    format!(
        "{list}# Written by `report render`, which replaces and removes only these files. {:016x}\n",
        xxh3_64(list.as_bytes())
    )
}

fn stays_inside(path: &str) -> bool {
    let is_name = |part: &str| {
        !part.is_empty() && !part.starts_with(['.', '#']) && !part.contains(['\\', ':', '\0'])
    };
    path.split('/').all(is_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_list_is_trusted_whatever_its_line_ends() {
        let text = written(["runs/a.html", "index.html"].into_iter());
        for text in [text.clone(), text.replace('\n', "\r\n")] {
            let manifest = Manifest::parse(&text);
            assert!(!manifest.edited);
            assert_eq!(Vec::from_iter(manifest.paths), ["index.html", "runs/a.html"]);
        }
    }

    #[test]
    fn an_edited_list_is_noticed_and_never_leads_outside() {
        let text = format!(
            "../up\n/etc/x\nC:\\x\na/../../b\nmine.txt\n{}",
            written(["index.html"].into_iter())
        );
        let manifest = Manifest::parse(&text);
        assert!(manifest.edited);
        assert_eq!(Vec::from_iter(manifest.paths), ["index.html", "mine.txt"]);
    }
}
