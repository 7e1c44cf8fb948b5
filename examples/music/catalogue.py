"""Read the catalogue and cut each band's profile into chunks."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

CATALOGUE = Path(__file__).with_name("catalogue.csv")
CHUNK_SIZE = 180
CHUNK_OVERLAP = 40
RELEASES_HEADING = "Releases:"


@dataclass(frozen=True)
class Band:
    """One row of the catalogue."""

    raw: str
    row: dict[str, str]

    @property
    def name(self) -> str:
        return self.row["name"]

    @property
    def genres(self) -> list[str]:
        return self.row["genres"].split(";")

    @property
    def releases(self) -> list[str]:
        return self.row["releases"].split(";")

    @property
    def header(self) -> str:
        """What opens a continued chunk, which might otherwise not name its band."""
        return f"{self.name}: "

    @property
    def profile(self) -> str:
        """The row as prose."""
        return (
            f"{self.name} is a band from {self.row['country']}, "
            f"formed in {self.row['formed']}. Genres: {', '.join(self.genres)}. "
            f"{self.row['description']} "
            f"{RELEASES_HEADING} {'; '.join(self.releases)}."
        )


@dataclass(frozen=True)
class Chunk:
    """One searchable piece of a band's profile."""

    id: str
    band: Band
    kind: str
    text: str

    @property
    def source(self) -> str:
        return self.band.name

    @property
    def metadata(self) -> dict[str, object]:
        return {
            "source": self.source,
            "kind": self.kind,
            "country": self.band.row["country"],
            "genres": self.band.genres,
        }


def load_bands() -> list[Band]:
    """Read the catalogue, which has one band on each line."""
    lines = CATALOGUE.read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines)
    return [Band(raw, row) for raw, row in zip(lines[1:], rows, strict=True)]


def split(band: Band) -> list[Chunk]:
    """Chunk a profile. A chunk's kind is the part that its middle falls in."""
    text = band.profile
    slug = re.sub(r"\W+", "-", band.name.lower())
    releases_start = text.index(RELEASES_HEADING)
    return [
        Chunk(
            id=f"{slug}-{number}",
            band=band,
            kind="profile" if (start + end) / 2 < releases_start else "releases",
            text=(band.header if start else "") + text[start:end],
        )
        for number, (start, end) in enumerate(_windows(text), 1)
    ]


def _windows(text: str) -> list[tuple[int, int]]:
    """Overlapping (start, end) spans that begin and end between words."""
    spans = []
    start = 0
    while len(text) - start > CHUNK_SIZE:
        end = text.rindex(" ", start, start + CHUNK_SIZE + 1)
        spans.append((start, end))
        start = text.index(" ", end - CHUNK_OVERLAP - 1) + 1
    return [*spans, (start, len(text))]
