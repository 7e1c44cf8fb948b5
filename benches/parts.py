"""The parts of the benchmark. Each gives rows of its table."""

import json
import statistics
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import inputs
import peers
from measure import Command, Usage, side_by_side, size_mb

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


@dataclass(frozen=True)
class Session:
    """The measuring of one binary."""

    report: Path
    floor: Path
    home: Path
    scratch: Path
    repeats: int
    files: Path | None
    peer_usage: dict[str, list[Usage]] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)

    @property
    def site(self) -> Path:
        return self.scratch / "site"

    def render(self, runs: Path, *flags: str | Path) -> Command:
        """Into an empty folder, with an empty layout cache."""
        cache = self.scratch / "cache"
        words: list[str | Path] = [self.report, "render", runs, "-o", self.site, *flags]
        return Command(words, {"REPORT_CACHE": str(cache)}, [self.site, cache])

    def compare(self, runs: Path, *flags: str | Path) -> Command:
        return Command([self.report, "compare", runs, *flags])

    def against_peers(self, name: str, ours: list[Command], theirs: list[Command]) -> list[Usage]:
        """The peers are slow, so a second binary is set against the same rounds of theirs."""
        known = self.peer_usage.get(name)
        usage = side_by_side(ours if known else ours + theirs, self.repeats)
        return usage[: len(ours)] + self.peer_usage.setdefault(name, usage[len(ours) :])

    def largest_page(self) -> Row:
        largest = max(page.stat().st_size for page in self.site.rglob("*.html")) / 1e6
        return at_most("The same, largest page", largest, 1, "MB")


def at_most(work: str, ours: float, limit: float, unit: str) -> Row:
    return Row(work, ours, "limit", limit, unit, 1)


def once(command: Command, runs: Path) -> Usage:
    """One round of a long job, with its input already in the disk cache."""
    for file in runs.iterdir():
        file.read_bytes()
    return command.run()[0]


def page_times(site: Path, repeats: int) -> dict[str, dict[str, float]]:
    printed = Command(["node", BENCHES / "pages.js", site, str(repeats)]).run()[1]
    return dict(json.loads(printed))


def tools(session: Session) -> Iterator[Row]:
    for tool, name in peers.SAVED_AS.items():
        saved = session.files / name if session.files else peers.saved_run(session.home, tool)
        # Preparing an export fills the scratch folder, so it is done for one binary only.
        is_known = tool in session.peer_usage
        exports = [] if is_known else [peers.export(session.home, tool, saved, session.scratch)]
        ours = [session.render(saved, "--no-map"), session.render(saved)]
        plain, mapped, theirs = session.against_peers(tool, ours, exports)
        work = f"{tool} file ({saved.stat().st_size / 1e6:.0f} MB) to a site"
        yield Row(f"{work}, CPU, no map", plain.cpu, "its export", theirs.cpu, "s", 1 / 10)
        yield Row("The same, with the map", mapped.cpu, "its export", theirs.cpu, "s", 1 / 3)
        yield Row(
            "The same, peak memory", mapped.peak_mb, "its export", theirs.peak_mb, "MB", 1 / 2
        )


def floor(session: Session) -> Iterator[Row]:
    runs, copy = inputs.native(session.home, 10, 1000), session.scratch / "copy"
    render, least = (
        session.render(runs, "--no-map"),
        Command([session.floor, runs, session.site, copy], fresh=[copy]),
    )
    rounds = [(render.run()[0], float(least.run()[1])) for _ in range(session.repeats + 1)][1:]
    seconds = statistics.median(seconds for _, seconds in rounds)
    cpu = statistics.median(usage.cpu for usage, _ in rounds)
    work = f"10 runs of 1,000 questions ({size_mb(runs):.0f} MB), CPU"
    yield Row(work, cpu, "parse and write", seconds, "s", 3.5)
    wall = statistics.median(usage.wall for usage, _ in rounds)
    yield Row("The same, wall time", wall, "parse and write", seconds, "s", 3.5)


def scale(session: Session) -> Iterator[Row]:
    [small] = side_by_side([session.render(inputs.native(session.home, 10, 1000), "--no-map")], 3)
    for shape in [(10, 10000), (100, 1000)]:
        runs = inputs.native(session.home, *shape)
        large = once(session.render(runs, "--no-map"), runs)
        work = f"{shape[0]} runs of {shape[1]:,} questions, wall time"
        yield Row(work, large.wall, "10 runs of 1,000", small.wall, "s", 12)
        yield Row("The same, peak memory", large.peak_mb, "input", size_mb(runs), "MB", 2)
        yield at_most("The same, site size", size_mb(session.site), 500, "MB")
        yield session.largest_page()
    config = session.scratch / "report.toml"
    config.write_text("compare.history = true")
    session.render(inputs.native(session.home, 10, 10000), "--no-map", "--config", config).run()
    yield at_most("10 runs of 10,000 as a history, site size", size_mb(session.site), 500, "MB")


def history(session: Session) -> Iterator[Row]:
    runs = inputs.nightly(session.home, 365, 500)
    render = once(session.render(runs, "--no-map"), runs)
    yield at_most(
        "A year of nightly runs of 500 questions, site size", size_mb(session.site), 300, "MB"
    )
    yield session.largest_page()
    yield Row("The same, peak memory", render.peak_mb, "input", size_mb(runs), "MB", 2)
    # Against the render first, since a binary without histories can give that row too.
    steps = once(session.compare(runs), runs)
    yield Row("The same, `compare`, CPU", steps.cpu, "`render`", render.cpu, "s", 1)
    config = session.scratch / "report.toml"
    config.write_text("compare.history = false")
    plain = once(session.compare(runs, "--config", config), runs)
    yield Row("The same", steps.cpu, "`history = false`", plain.cpu, "s", 1 + 2 / plain.cpu)


def conversations(session: Session) -> Iterator[Row]:
    shapes = [(100, 40), (1000, 4), (1000, 40)]
    commands = [session.render(inputs.conversations(session.home, *s), "--no-map") for s in shapes]
    fewer, shorter, whole = side_by_side(commands, session.repeats)
    work = "2 runs of 1,000 conversations of 40 turns, CPU"
    yield Row(work, whole.cpu, "100 conversations", fewer.cpu, "s", 12)
    yield Row("The same", whole.cpu, "4 turns", shorter.cpu, "s", 12)
    yield session.largest_page()


def growth(session: Session) -> Iterator[Row]:
    for what, make in [("metrics", inputs.metrics), ("lists of rows in a file", inputs.row_lists)]:
        commands = [session.render(make(session.home, count), "--no-map") for count in (300, 3000)]
        few, many = side_by_side(commands, 1)
        yield Row(f"3,000 {what}, CPU", many.cpu, "300", few.cpu, "s", 12)


def single(session: Session) -> Iterator[Row]:
    file, cache = session.scratch / "single.html", {"REPORT_CACHE": str(session.scratch / "cache")}
    for work, runs, limit in [
        ("The example", BENCHES.parent / "runs", 2),
        ("2 runs of 1,000 questions", inputs.native(session.home, 2, 1000), 10),
    ]:
        printed = Command([session.report, "render", runs, "--single-file", file], cache).run()[1]
        whole = "some detail left out" if "--max-size" in printed else "with every detail"
        yield at_most(f"{work} as one file, {whole}", file.stat().st_size / 1e6, limit, "MB")
    pages = page_times(file, session.repeats)
    seconds, page = max((times["usable"], page) for page, times in pages.items())
    yield at_most(f"The same, slowest page to open (`{page}`)", seconds, 1, "s")


def browser(session: Session) -> Iterator[Row]:
    session.render(inputs.native(session.home, 10, 10000)).run()
    pages = page_times(session.site, session.repeats)
    for step, work, limit in [("usable", "page to load", 0.6), ("search", "first search", 1)]:
        seconds, page = max((times[step], page) for page, times in pages.items() if step in times)
        yield at_most(f"Slowest {work}, 10,000 questions (`{page}`)", seconds, limit, "s")


def trec(session: Session) -> Iterator[Row]:
    folder = inputs.trec(session.home, 5, 7000, 100)
    files = [folder / "qrels.txt", *sorted(folder.glob("*.trec"))]
    measures = "-m ndcg_cut.10 -m recall.10 -m recip_rank -m map"
    each_run = f'qrels=$1; shift; for run; do "$0" {measures} "$qrels" "$run" || exit; done'
    commands = [
        Command(["sh", "-c", each_run, peers.conda(session.home) / "trec_eval", *files]),
        Command(
            [
                peers.python(session.home, "ranx") / "python",
                peers.SCRIPTS / "compare_ranx.py",
                *files,
            ]
        ),
    ]
    ours, trec_eval, ranx = session.against_peers("trec", [session.compare(folder)], commands)
    yield Row(
        "`compare`, 5 TREC runs of 7,000 queries, CPU",
        ours.cpu,
        "trec_eval",
        trec_eval.cpu,
        "s",
        1 / 2,
    )
    yield Row("The same", ours.cpu, "ranx", ranx.cpu, "s", 1 / 10)


def layout(session: Session) -> Iterator[Row]:
    python = peers.python(session.home, "opentsne") / "python"
    for result in json.loads(
        subprocess.check_output([python, BENCHES / "layout.py", session.report])
    ):
        work = f"Map of {result['points']:,} vectors, CPU"
        ours, theirs = result["report"], result["openTSNE"]
        yield Row(work, ours["cpu_seconds"], "openTSNE", theirs["cpu_seconds"], "s", 1 / 2.5)
        # Keeping at most one point in a hundred fewer is the target.
        lost, their_lost = 100 * (1 - ours["kept"]), 100 * (1 - theirs["kept"])
        yield Row(
            "The same, true neighbours lost", lost, "openTSNE", their_lost, "%", 1 + 1 / their_lost
        )


PARTS: dict[str, Callable[[Session], Iterator[Row]]] = {
    part.__name__: part
    for part in (tools, floor, scale, history, conversations, growth, single, browser, trec, layout)
}
NEED_PEERS = ["tools", "trec", "layout"]
