//! Paths on the machine that saved the run, which name its user and its layout.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::pattern;

const SEPARATORS: [char; 2] = ['/', '\\'];
/// Top folders that no web site has.
const SYSTEM_FOLDERS: [&str; 21] = [
    "home",
    "Users",
    "root",
    "tmp",
    "var",
    "private",
    "mnt",
    "opt",
    "srv",
    "usr",
    "etc",
    "Volumes",
    "scratch",
    "kaggle",
    "nfs",
    "gpfs",
    "lustre",
    "fsx",
    "dbfs",
    "workspace",
    "workspaces",
];
/// Endings that make `/data/a.pdf` a file, where `/data/overview` may be a page.
const FILE_ENDINGS: [&str; 22] = [
    "py",
    "js",
    "mjs",
    "ts",
    "ipynb",
    "json",
    "jsonl",
    "csv",
    "tsv",
    "yaml",
    "yml",
    "toml",
    "txt",
    "pdf",
    "docx",
    "parquet",
    "db",
    "sqlite",
    "pkl",
    "bin",
    "gguf",
    "safetensors",
];

/// Between quotes a path may hold spaces; elsewhere only a Windows user's name may.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"(?:[a-z]+:///|[A-Za-z]:[\\/]|\\\\[A-Za-z]|~[\\/]|/[^/\s])";
    let windows_home = r#"[A-Za-z]:[\\/]+Users[\\/]+[^\\/\n"']+[\\/]"#;
    pattern(&format!(
        r#"(["'`])({start}[^"'`\n]*)(["'`])|(^|\\n|[\s"'`(\[{{<=,;:])((?:{windows_home}|{start})[^\s"'`<>|)\]}},;]*)()"#
    ))
});
static HOME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:/home/|(?:[A-Za-z]:)?[\\/]+Users[\\/]+)[^\\/\s"']+(?: [^\\/\s"']+[\\/]|[\\/])"#)
});

/// Cuts every local path in `text` down to its last `depth` parts.
pub fn shortened(text: &str, depth: usize) -> Cow<'_, str> {
    PATH.replace_all(text, |found: &Captures| {
        let (whole, [before, path, after]) = found.extract();
        if is_local(path) {
            format!("{before}{}{after}", tail(path, depth))
        } else {
            whole.to_owned()
        }
    })
}

/// The same for a name or setting, which may be one path with spaces in it.
pub fn shortened_name(name: &str, depth: usize) -> Cow<'_, str> {
    let is_one_path = is_local(name) && !name.contains('\n') && PATH.find_iter(name).count() == 1;
    if is_one_path { tail(name, depth).into() } else { shortened(name, depth) }
}

/// The home folders that `text` names, each with its last separator.
pub fn homes(text: &str) -> impl Iterator<Item = &str> {
    HOME.find_iter(text).map(|found| found.as_str())
}

/// The last `depth` parts, but never the name of a home folder or anything above it.
pub fn tail(path: &str, depth: usize) -> String {
    let parts = parts(path);
    let home =
        parts.iter().take(4).position(|part| ["home", "users"].contains(&&*part.to_lowercase()));
    let first = home.map_or(1.min(parts.len().saturating_sub(1)), |home| home + 2);
    let kept = parts.get(first.max(parts.len().saturating_sub(depth))..).unwrap_or_default();
    format!("…/{}", kept.join("/"))
}

fn parts(path: &str) -> Vec<&str> {
    path.split(SEPARATORS).filter(|part| !part.is_empty()).collect()
}

fn is_local(path: &str) -> bool {
    let is_file = || {
        let name = path.trim_end_matches(|end: char| end.is_ascii_digit() || ":.".contains(end));
        name.rsplit_once('.')
            .is_some_and(|(_, ending)| FILE_ENDINGS.contains(&&*ending.to_lowercase()))
    };
    match (path.as_bytes(), &parts(path)[..]) {
        ([b'/', b'/', ..], _) => false,
        ([b'/', ..], [top, _, ..]) => SYSTEM_FOLDERS.contains(top) || is_file(),
        ([b'~', b'/' | b'\\', ..] | [b'\\', b'\\', ..], [_, _, ..]) => true,
        // `A:\n{answer}` is the end of a prompt.
        ([_, b':', b'/' | b'\\', ..], [_, top, rest @ ..]) => {
            !top.contains([':', '{']) && (!rest.is_empty() || is_file())
        }
        (_, [scheme, ..]) => scheme.ends_with(':') && path.starts_with(&format!("{scheme}///")),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn local_paths_keep_only_their_end() {
        for (text, clean) in [
            ("No such file: '/home/ann/My Work/a b.json'", "No such file: '…/a b.json'"),
            ("in /Users/ann/rag/app.py:12, twice", "in …/app.py:12, twice"),
            (r"open C:\Users\Ann Lee\rag\q.csv failed", "open …/q.csv failed"),
            (r#"["C:\\Users\\ann\\q.csv"]"#, r#"["…/q.csv"]"#),
            ("python:/corpus/private/provider.py", "python:…/provider.py"),
            ("file:///home/ann/p.py and sqlite:////srv/a/b", "…/p.py and …/b"),
            ("cwd=/home/ann", "cwd=…/"),
        ] {
            assert_eq!(shortened(text, 1), clean);
        }
        assert_eq!(shortened_name("/mnt/c/Users/ann/My Work/a b.md", 9), "…/My Work/a b.md");
    }

    #[test]
    fn addresses_on_the_web_and_ordinary_slashes_are_not_paths() {
        for text in [
            "/docs/page",
            "/docs/guide/install.html",
            "/home",
            "POST /v1/chat/completions to https://h.test/home/ann/a.pdf",
            "docs/a.pdf, and/or 3/4, AC/DC",
            r"Q:\n{question}\nA:\n",
            r"\\é:",
        ] {
            assert_eq!(shortened_name(text, 1), text);
        }
    }
}
