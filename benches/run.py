"""Measures `report` and its peers side by side, and prints the ratios. docs/performance.md has the method."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs
import peers
from measure import Command, side_by_side, size_mb

BENCHES = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Row:
    """`ours` divided by `other` should be at most `limit`."""

    work: str
    ours: float
    against: str
    other: float
    unit: str
    limit: float

    def __str__(self) -> str:
        ratio, decimals = (
            self.ours / self.other,
            {"s": 2, "%": 1}.get(self.unit, 0 if self.other > 5 else 2),
        )
        ours, other = (f"{value:,.{decimals}f} {self.unit}" for value in (self.ours, self.other))
        met = "yes" if ratio <= self.limit else "**no**"
        cells = [
            self.work,
            ours,
            f"{self.against}: {other}",
            f"{ratio:.2f}",
            f"{self.limit:.3g}",
            met,
        ]
        return f"| {' | '.join(cells)} |"


@dataclass(frozen=True)
class Bench:
    report: Path
    floor: Path
    home: Path
    scratch: Path
    repeats: int
    files: Path | None

    @property
    def site(self) -> Path:
        return self.scratch / "site"

    def render(self, runs: Path, *flags: str) -> Command:
        """Into an empty folder, with an empty layout cache."""
        cache = self.scratch / "cache"
        words: list[str | Path] = [self.report, "render", runs, "-o", self.site, *flags]
        return Command(words, {"REPORT_CACHE": str(cache)}, [self.site, cache])


def tools(bench: Bench) -> Iterator[Row]:
    for tool, name in peers.SAVED_AS.items():
        saved = bench.files / name if bench.files else peers.saved_run(bench.home, tool)
        export = peers.export(bench.home, tool, saved, bench.scratch)
        commands = [bench.render(saved, "--no-map"), bench.render(saved), export]
        plain, mapped, theirs = side_by_side(commands, bench.repeats)
        work = f"{tool} file ({saved.stat().st_size / 1e6:.0f} MB) to a site"
        yield Row(f"{work}, CPU, no map", plain.cpu, "its export", theirs.cpu, "s", 1 / 10)
        yield Row("The same, with the map", mapped.cpu, "its export", theirs.cpu, "s", 1 / 3)
        yield Row(
            "The same, peak memory", mapped.peak_mb, "its export", theirs.peak_mb, "MB", 1 / 2
        )


def floor(bench: Bench) -> Iterator[Row]:
    runs, copy = inputs.native(bench.home, 10, 1000), bench.scratch / "copy"
    render, least = (
        bench.render(runs, "--no-map"),
        Command([bench.floor, runs, bench.site, copy], fresh=[copy]),
    )
    rounds = [(render.run()[0], float(least.run()[1])) for _ in range(bench.repeats + 1)][1:]
    seconds = statistics.median(seconds for _, seconds in rounds)
    cpu = statistics.median(usage.cpu for usage, _ in rounds)
    work = f"10 runs of 1,000 questions ({size_mb(runs):.0f} MB), CPU"
    yield Row(work, cpu, "parse and write", seconds, "s", 5)
    wall = statistics.median(usage.wall for usage, _ in rounds)
    yield Row("The same, wall time", wall, "parse and write", seconds, "s", 5)


def scale(bench: Bench) -> Iterator[Row]:
    small = inputs.native(bench.home, 10, 1000)
    for work, shape in [
        ("Ten times the questions", (10, 10000)),
        ("Ten times the runs", (100, 1000)),
    ]:
        large = inputs.native(bench.home, *shape)
        commands = [bench.render(small, "--no-map"), bench.render(large, "--no-map")]
        before, after = side_by_side(commands, bench.repeats)
        largest = max(page.stat().st_size for page in bench.site.rglob("*.html")) / 1e6
        yield Row(f"{work}, wall time", after.wall, "10 runs of 1,000", before.wall, "s", 12)
        yield Row("The same, peak memory", after.peak_mb, "input", size_mb(large), "MB", 2)
        yield Row("The same, site size", size_mb(bench.site), "input", size_mb(large), "MB", 2)
        yield Row("The same, largest page", largest, "limit", 1, "MB", 1)


def trec(bench: Bench) -> Iterator[Row]:
    folder = inputs.trec(bench.home, 5, 7000, 100)
    files = [folder / "qrels.txt", *sorted(folder.glob("*.trec"))]
    measures = "-m ndcg_cut.10 -m recall.10 -m recip_rank -m map"
    each_run = f'qrels=$1; shift; for run; do "$0" {measures} "$qrels" "$run" || exit; done'
    commands = [
        Command([bench.report, "compare", folder]),
        Command(["sh", "-c", each_run, peers.conda(bench.home) / "trec_eval", *files]),
        Command(
            [peers.python(bench.home, "ranx") / "python", peers.SCRIPTS / "compare_ranx.py", *files]
        ),
    ]
    ours, trec_eval, ranx = side_by_side(commands, bench.repeats)
    yield Row(
        "`compare`, 5 TREC runs of 7,000 queries, CPU", ours.cpu, "trec_eval", trec_eval.cpu, "s", 1
    )
    yield Row("The same", ours.cpu, "ranx", ranx.cpu, "s", 1 / 10)


def browser(bench: Bench) -> Iterator[Row]:
    bench.render(inputs.native(bench.home, 10, 10000)).run()
    times = json.loads(subprocess.check_output(["node", BENCHES / "pages.js", bench.site]))
    for step, work in [("usable", "Slowest page to load"), ("search", "Slowest first search")]:
        seconds, page = max((own[step], page) for page, own in times.items() if step in own)
        yield Row(f"{work}, 10,000 questions (`{page}`)", seconds, "limit", 1, "s", 1)


def layout(bench: Bench) -> Iterator[Row]:
    python = peers.python(bench.home, "opentsne") / "python"
    for own in json.loads(subprocess.check_output([python, BENCHES / "layout.py", bench.report])):
        work = f"Map of {own['points']:,} vectors, CPU"
        ours, theirs = own["report"], own["openTSNE"]
        yield Row(work, ours["cpu_seconds"], "openTSNE", theirs["cpu_seconds"], "s", 1 / 2.5)
        # Keeping at most one point in a hundred fewer is the target.
        lost, their_lost = 100 * (1 - ours["kept"]), 100 * (1 - theirs["kept"])
        yield Row(
            "The same, true neighbours lost", lost, "openTSNE", their_lost, "%", 1 + 1 / their_lost
        )


PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    part.__name__: part for part in (tools, floor, scale, trec, browser, layout)
}


def build() -> dict[str, Path]:
    """The optimised programs, by name."""
    command = "cargo build --release --locked --bins --bench floor --message-format json-render-diagnostics"
    lines = subprocess.check_output(command.split(), cwd=BENCHES.parent).splitlines()
    built = [message for message in map(json.loads, lines) if message.get("executable")]
    return {message["target"]["name"]: Path(message["executable"]) for message in built}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default all"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--home",
        type=Path,
        default=BENCHES.parent / "target" / "bench",
        help="for the peers and inputs",
    )
    parser.add_argument(
        "--files", type=Path, help=f"a folder with your own {', '.join(peers.SAVED_AS.values())}"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    programs, home = build(), options.home.resolve()
    home.mkdir(parents=True, exist_ok=True)
    files = options.files.resolve() if options.files else None
    print(f"Median of {options.repeats} on {os.cpu_count()} cores.\n")
    print("| Work | report | Against | Ratio | At most | Met |\n|---|--:|---|--:|--:|---|")
    for part in options.parts or PARTS:
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            bench = Bench(
                programs["report"], programs["floor"], home, Path(scratch), options.repeats, files
            )
            for row in PARTS[part](bench):
                print(row, flush=True)


if __name__ == "__main__":
    main()
