//! New names that stay as different from each other as the old ones were.

use std::collections::{BTreeMap, BTreeSet};

/// No two paths need more parts than this to be told apart by a reader.
const DEEPEST: usize = 6;

/// Each name with what it becomes. `clean(name, depth)` gives more away as the depth grows, so
/// each gets the least depth that tells it from its namesakes, and a number if none does.
pub fn renamed<'a>(
    names: impl IntoIterator<Item = &'a str>,
    clean: impl Fn(&str, usize) -> String,
) -> BTreeMap<&'a str, String> {
    let mut namesakes: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for name in names {
        namesakes.entry(clean(name, 1)).or_default().insert(name);
    }
    let mut renamed = BTreeMap::new();
    for (shortest, names) in namesakes {
        let mut cleaned = vec![shortest; names.len()];
        for depth in 2..=DEEPEST {
            if variety(&cleaned) == names.len() {
                break;
            }
            let deeper: Vec<String> = names.iter().map(|name| clean(name, depth)).collect();
            if variety(&deeper) > variety(&cleaned) {
                cleaned = deeper;
            }
        }
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for (name, new) in names.iter().zip(&cleaned) {
            let count = *uses.entry(new).and_modify(|count| *count += 1).or_insert(1);
            renamed
                .insert(*name, if count == 1 { new.clone() } else { format!("{new} ({count})") });
        }
    }
    renamed
}

fn variety(names: &[String]) -> usize {
    names.iter().collect::<BTreeSet<_>>().len()
}

#[cfg(test)]
mod tests {
    use super::super::path::shortened_name;
    use super::renamed;

    #[test]
    fn paths_keep_as_little_as_tells_them_apart() {
        let paths = [
            "/home/ann/w/a/README.md",
            "/home/ann/w/b/README.md",
            "/home/ann/w/only.md",
            "/home/ann/w/q.json",
            "/home/bob/w/q.json",
        ];
        let names = renamed(paths, |path, depth| shortened_name(path, depth).into_owned());
        assert_eq!(
            paths.map(|path| names[path].as_str()),
            ["…/a/README.md", "…/b/README.md", "…/only.md", "…/q.json", "…/q.json (2)"]
        );
    }
}
