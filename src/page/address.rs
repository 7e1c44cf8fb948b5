//! An address in the site. Addresses come from names and ids, so that links survive new runs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::text::slug::slug;

/// A path from the site's root, perhaps with a view and an anchor.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address(pub(super) String);

impl Address {
    /// For a path that has no users' text in it, such as `map.csv`.
    pub fn fixed(path: &str) -> Self {
        Self(path.to_owned())
    }

    pub fn front() -> Self {
        Self::fixed("index.html")
    }

    /// How to read the site, with the anchors `verdicts` and `noise`.
    pub fn guide() -> Self {
        Self::fixed("guide.html")
    }

    pub fn runs() -> Self {
        Self::fixed("runs.html")
    }

    pub fn map() -> Self {
        Self::fixed("map.html")
    }

    /// The first walkthrough.
    pub fn walkthrough() -> Self {
        Self::fixed("walkthrough.html")
    }

    pub fn walkthrough_of(name: &str) -> Self {
        Self(format!("walkthrough/{}.html", slug(name)))
    }

    pub fn ledger() -> Self {
        Self::fixed("ledger.html")
    }

    pub fn notes() -> Self {
        Self::fixed("notes.html")
    }

    pub fn note(name: &str) -> Self {
        Self(format!("notes/{}.html", slug(name)))
    }

    pub fn run(name: &str) -> Self {
        Self(format!("runs/{}.html", slug(name)))
    }

    /// One run's questions against its sources.
    pub fn matrix(run: &str) -> Self {
        Self(format!("grid/{}.html", slug(run)))
    }

    pub fn changes(setup: &str) -> Self {
        Self(format!("changes/{}.html", slug(setup)))
    }

    /// Page `index`, from 0, of a long list. The first keeps the plain address.
    pub(super) fn page(&self, index: usize) -> Self {
        if index == 0 { self.clone() } else { self.beside(&format!("{}.html", index + 1)) }
    }

    /// A file that belongs to this page: `runs/a.html` and `search.js` give `runs/a--search.js`.
    pub fn beside(&self, name: &str) -> Self {
        Self(format!("{}--{name}", self.path().trim_end_matches(".html")))
    }

    pub fn at(&self, anchor: &str) -> Self {
        Self([self.without_anchor(), "#", anchor].concat())
    }

    /// With one more part of the view, which the page's script reads as `PageView.get(key)`.
    pub fn with(&self, key: &str, value: &str) -> Self {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
        let (page, anchor) = self.0.split_at(self.without_anchor().len());
        let joint = if page.contains('?') { '&' } else { '?' };
        Self(format!("{page}{joint}{key}={}{anchor}", utf8_percent_encode(value, ESCAPED)))
    }

    fn without_anchor(&self) -> &str {
        &self.0[..memchr::memchr(b'#', self.0.as_bytes()).unwrap_or(self.0.len())]
    }

    pub fn path(&self) -> &str {
        &self.0[..memchr::memchr2(b'?', b'#', self.0.as_bytes()).unwrap_or(self.0.len())]
    }

    /// The relative link from this page to `target`.
    pub fn link(&self, target: &Self) -> String {
        let (from, to) = (self.path().as_bytes(), target.0.as_str());
        let alike = from.iter().zip(to.as_bytes()).take_while(|(a, b)| a == b).count();
        let shared = from[..alike].iter().rposition(|&byte| byte == b'/').map_or(0, |at| at + 1);
        let ups = from[shared..].iter().filter(|&&byte| byte == b'/').count();
        let mut link = String::with_capacity(3 * ups + to.len() - shared);
        link.extend(std::iter::repeat_n("../", ups));
        link + &to[shared..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_relative() {
        let run = Address::run("a");
        assert_eq!(run.link(&Address::front()), "../index.html");
        assert_eq!(run.link(&Address::run("b").page(1).at("q-1")), "b--2.html#q-1");
        let view = Address::run("b").at("questions").with("search", "a/b&c").with("show", "low");
        assert_eq!(run.link(&view), "b.html?search=a%2Fb%26c&show=low#questions");
        assert_eq!(Address::front().link(&run), "runs/a.html");
        assert_eq!(
            Address::fixed("suites/x/questions/q.html").link(&Address::fixed("suites/y/grid.html")),
            "../../y/grid.html"
        );
    }
}
