//! File names and anchors made from users' names.

use xxhash_rust::xxh3::xxh3_64;

const MOST_CHARACTERS: usize = 48;

/// Names that Windows keeps for devices, and that GitHub Pages or a web server treats specially.
const RESERVED: [&str; 7] = ["con", "prn", "aux", "nul", "index", "vendor", "node_modules"];

/// A safe file name that depends on `name` alone, so that links survive other names coming and going.
///
/// A name that is already plain stays as it is. Any other gets a hash of its exact spelling, which keeps
/// `Run` and `run`, or `a b` and `a/b`, apart, even on a disk that folds case or accents.
pub fn slug(name: &str) -> String {
    if is_plain(name) {
        return name.to_owned();
    }
    let lower: String =
        name.chars().take(4 * MOST_CHARACTERS).flat_map(char::to_lowercase).collect();
    let words: Vec<&str> = lower
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words.join("-").chars().take(MOST_CHARACTERS).collect();
    let stem = if stem.is_empty() { "x" } else { stem.trim_end_matches('-') };
    format!("{stem}--{:010x}", xxh3_64(name.as_bytes()) >> 24)
}

/// Plain names have no `--`, which sets hashes and page numbers apart from them.
fn is_plain(name: &str) -> bool {
    let plain_letter = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let first_part = name.split('.').next().unwrap_or_default();
    let is_port = first_part.len() == 4
        && ["com", "lpt"].iter().any(|port| first_part.starts_with(port))
        && first_part.ends_with(|letter: char| letter.is_ascii_digit());
    name.len() <= MOST_CHARACTERS
        && name.starts_with(plain_letter)
        && name.ends_with(plain_letter)
        && name.chars().all(|letter| plain_letter(letter) || matches!(letter, '-' | '_' | '.'))
        && !name.contains("--")
        && !name.contains("..")
        && !RESERVED.contains(&first_part)
        && !is_port
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_names_stay() {
        for name in ["top-k-a", "q_12", "v1.2", "7"] {
            assert_eq!(slug(name), name);
        }
    }

    #[test]
    fn other_names_become_safe_and_stay_apart() {
        let long = "𠀀".repeat(500);
        let names = [
            "Run",
            "RUN",
            "a b",
            "a/b",
            "../up",
            "_hidden",
            ".git",
            "",
            "con",
            "com1.x",
            "index",
            "запуск",
            &long,
        ];
        let slugs: std::collections::BTreeSet<String> =
            names.iter().map(|name| slug(name)).collect();
        assert_eq!(slugs.len(), names.len());
        for slug in &slugs {
            assert!(slug.starts_with(char::is_alphanumeric) && slug.contains("--"), "{slug}");
            assert!(
                slug.len() < 230
                    && *slug == slug.to_lowercase()
                    && !slug.contains(['/', '\\', '.']),
                "{slug}"
            );
        }
    }
}
