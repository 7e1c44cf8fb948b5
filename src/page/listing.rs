//! The one paginator: a long list split into pages, by count and by an upper bound on bytes.

use std::ops::Range;

use askama::Template;

use super::link::Link;
use crate::page::Address;
use crate::text::{Html, number};

/// The most bytes of items on a page. The rest of the 1 MB that a page may have is for what surrounds them.
const PAGE_WEIGHT: usize = 600_000;

/// Stands for the pages that the pager skips.
const GAP: &str = "…";

#[derive(Clone)]
pub struct Listing {
    addresses: Vec<Address>,
    /// Where each page starts, and where the last one ends.
    bounds: Vec<usize>,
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
        Self { addresses: (0..bounds.len() - 1).map(|page| base.page(page)).collect(), bounds }
    }

    pub fn pages(&self) -> Range<usize> {
        0..self.bounds.len() - 1
    }

    pub fn items(&self, page: usize) -> Range<usize> {
        self.bounds[page]..self.bounds[page + 1]
    }

    pub fn address(&self, page: usize) -> Address {
        self.addresses[page].clone()
    }

    pub fn page_of(&self, item: usize) -> usize {
        self.bounds[1..self.bounds.len() - 1].partition_point(|&start| start <= item)
    }

    pub fn address_of(&self, item: usize) -> &Address {
        &self.addresses[self.page_of(item)]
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
