//! A table whose first row and first column are headings.

use askama::Template;

use super::Link;
use crate::chart::Tone;
use crate::text::Html;

#[derive(Clone, Default)]
pub struct Cell {
    text: Html,
    /// Smaller text beside it.
    note: Html,
    tone: Option<Tone>,
}

impl Cell {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: Html::text(text.into()), ..Self::default() }
    }

    pub fn of_links(links: impl Iterator<Item = Link>, joint: &'static str) -> Self {
        let links: Vec<String> = links.map(|link| link.to_string()).collect();
        Self { text: Html::trusted(links.join(joint)), ..Self::default() }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        self.linked_note(Html::text(note.into()))
    }

    pub fn linked_note(self, note: Html) -> Self {
        Self { note, ..self }
    }

    pub fn tone(self, tone: impl Into<Option<Tone>>) -> Self {
        Self { tone: tone.into(), ..self }
    }
}

impl From<Link> for Cell {
    fn from(link: Link) -> Self {
        Self { text: link.into(), ..Self::default() }
    }
}

#[derive(Default)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub anchor: Option<String>,
}

#[derive(Template)]
#[template(path = "parts/table.html")]
pub struct Table {
    /// For those who cannot see the heading above it.
    label: String,
    class: &'static str,
    head: Vec<Cell>,
    rows: Vec<Row>,
}

impl Table {
    pub fn new(
        label: impl Into<String>,
        class: &'static str,
        corner: &str,
        columns: impl IntoIterator<Item = Cell>,
    ) -> Self {
        let head = std::iter::once(Cell::new(corner)).chain(columns).collect();
        Self { label: label.into(), class, head, rows: Vec::new() }
    }

    pub fn row(
        &mut self,
        heading: impl Into<Cell>,
        cells: impl IntoIterator<Item = Cell>,
    ) -> &mut Row {
        self.rows.push_mut(Row {
            cells: std::iter::once(heading.into()).chain(cells).collect(),
            anchor: None,
        })
    }

    /// Swaps rows and columns when the table would be much wider than long.
    pub fn upright(self, corner: &str) -> Self {
        const MOST_COLUMNS: usize = 7;
        if self.head.len() <= MOST_COLUMNS || self.head.len() <= self.rows.len() + 1 {
            return self;
        }
        let column = |i: usize| self.rows.iter().map(move |row| row.cells[i].clone());
        let mut turned = Self::new(&self.label, self.class, corner, column(0));
        for (i, heading) in self.head.iter().enumerate().skip(1) {
            turned.row(heading.clone(), column(i));
        }
        turned
    }

    /// Nothing, for a table without figures.
    pub fn html(&self) -> Html {
        if self.rows.is_empty() || self.head.len() < 2 { Html::default() } else { Html::of(self) }
    }
}
