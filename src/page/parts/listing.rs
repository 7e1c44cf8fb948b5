//! A long list split into pages, with a search and filters that cover every page.

use std::ops::Range;

use askama::Template;

use super::Link;
use crate::page::{Address, File};
use crate::text::{Html, number};

/// The most bytes of items on a page. The rest of the 1 MB that a page may have is for what surrounds them.
const PAGE_WEIGHT: usize = 600_000;

/// Stands for the pages that the pager skips.
const GAP: &str = "…";

#[derive(Clone)]
pub struct Listing {
    base: Address,
    /// Where each page starts, and where the last one ends.
    bounds: Vec<usize>,
}

/// Shows only the items that carry `flag`.
pub struct Filter {
    pub flag: &'static str,
    pub label: String,
    pub count: usize,
}

impl Filter {
    pub fn new(flag: &'static str, label: impl Into<String>, count: usize) -> Self {
        Self { flag, label: label.into(), count }
    }
}

/// What the search knows of an item on another page.
pub struct Entry {
    pub anchor: String,
    pub title: String,
    /// More text to match.
    pub words: String,
    pub flags: String,
}

#[derive(Template)]
#[template(path = "parts/controls.html")]
struct Controls<'a> {
    filters: Vec<&'a Filter>,
    total: String,
    prompt: &'a str,
    index: Option<String>,
}

#[derive(Template)]
#[template(path = "parts/pager.html")]
struct Pager {
    links: Vec<Link>,
}

impl Listing {
    /// `weights` gives the most bytes that each item can take.
    pub fn new(base: Address, most_items: usize, weights: impl IntoIterator<Item = usize>) -> Self {
        let mut bounds = vec![0];
        let (mut items, mut on_page, mut used) = (0, 0, 0);
        for weight in weights {
            if on_page == most_items || (on_page > 0 && used + weight > PAGE_WEIGHT) {
                bounds.push(items);
                (on_page, used) = (0, 0);
            }
            (items, on_page, used) = (items + 1, on_page + 1, used + weight);
        }
        bounds.push(items);
        Self { base, bounds }
    }

    pub fn pages(&self) -> Range<usize> {
        0..self.bounds.len() - 1
    }

    pub fn items(&self, page: usize) -> Range<usize> {
        self.bounds[page]..self.bounds[page + 1]
    }

    pub fn address(&self, page: usize) -> Address {
        self.base.page(page)
    }

    pub fn address_of(&self, item: usize) -> Address {
        self.address(self.bounds[1..self.bounds.len() - 1].partition_point(|&start| start <= item))
    }

    fn total(&self) -> usize {
        self.bounds[self.bounds.len() - 1]
    }

    fn index_address(&self) -> Option<Address> {
        (self.pages().len() > 1).then(|| self.base.beside("search.js"))
    }

    /// The search box, and the filters that would hide something.
    pub fn controls(&self, filters: &[Filter], prompt: &str, here: &Address) -> Html {
        Html::of(&Controls {
            filters: filters
                .iter()
                .filter(|filter| (1..self.total()).contains(&filter.count))
                .collect(),
            total: number::count(self.total()),
            prompt,
            index: self.index_address().map(|index| here.link(&index)),
        })
    }

    /// Links to the first, the last and the neighbouring pages.
    pub fn pager(&self, page: usize, here: &Address) -> Html {
        let last = self.pages().end - 1;
        if last == 0 {
            return Html::default();
        }
        let link = |text: String, to: usize| Link {
            text,
            href: (to != page).then(|| here.link(&self.address(to))),
        };
        let mut near: Vec<usize> = [0]
            .into_iter()
            .chain(page.saturating_sub(2)..=(page + 2).min(last))
            .chain([last])
            .collect();
        near.dedup();
        let previous = page.checked_sub(1).map(|to| link("Previous".into(), to));
        let next = (page < last).then(|| link("Next".into(), page + 1));
        let numbers = near.iter().enumerate().flat_map(|(i, &to)| {
            let gap = (i > 0 && near[i - 1] + 1 < to).then(|| Link::plain(GAP));
            gap.into_iter().chain([link(number::count(to + 1), to)])
        });
        Html::of(&Pager { links: previous.into_iter().chain(numbers).chain(next).collect() })
    }

    /// The data that lets one page search the others, if there are any.
    pub fn index<'a>(&self, entry: impl Fn(usize) -> Entry + Sync + Send + 'a) -> Option<File<'a>> {
        let listing = self.clone();
        let json = move || {
            let page = |page: usize| {
                let entries = listing
                    .items(page)
                    .map(&entry)
                    .map(|entry| [entry.anchor, entry.title, entry.words, entry.flags]);
                (listing.base.link(&listing.address(page)), entries.collect::<Vec<_>>())
            };
            serde_json::to_string(&listing.pages().map(page).collect::<Vec<_>>())
                .expect("strings are always valid JSON")
        };
        self.index_address().map(|address| File::script_data(address, "reportIndex", json))
    }
}

/// The names of the flags that are set, as [`Entry::flags`] and `data-item` have them.
pub fn flags<const N: usize>(flags: [(&str, bool); N]) -> String {
    flags.into_iter().filter(|(_, set)| *set).map(|(name, _)| name).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_end_at_a_count_or_a_weight() {
        let listing = Listing::new(Address::run("a"), 3, [1, 1, 1, 1, PAGE_WEIGHT, 1]);
        assert_eq!(
            listing.pages().map(|page| listing.items(page)).collect::<Vec<_>>(),
            [0..3, 3..4, 4..5, 5..6]
        );
        assert_eq!(listing.address_of(2).path(), "runs/a.html");
        assert_eq!(listing.address_of(3).path(), "runs/a--2.html");
        assert_eq!(Listing::new(Address::run("a"), 3, []).pages(), 0..1);
    }
}
