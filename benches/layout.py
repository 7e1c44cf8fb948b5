"""`layout.py REPORT`: the map's layout and openTSNE's on seeded synthetic vectors, as JSON.

Our time is a whole `report render` with an empty cache: reading, layout and writing the site.
openTSNE's is its `fit` alone, with its defaults, the cosine metric and one thread.
"""

import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float32]

WIDTH = 384
NEIGHBOURS = 10


@dataclass(frozen=True)
class Measurement:
    cpu_seconds: float
    kept: float
    """The share of each point's true nearest neighbours that are its nearest in the layout."""


def make_vectors(count: int) -> Matrix:
    """Unit vectors in topics of uneven size. As in real embeddings, each varies in few directions."""
    random = np.random.default_rng(count)
    topics, directions = 40, 12
    weights = 1 / np.sqrt(np.arange(1, topics + 1))
    blocks = []
    for size in random.multinomial(count, weights / weights.sum()):
        spread = random.normal(size=(size, directions)) / np.sqrt(np.arange(1, directions + 1))
        block = random.normal(size=WIDTH) + 0.6 * spread @ random.normal(size=(directions, WIDTH))
        blocks.append(block + 0.5 * random.normal(size=(size, WIDTH)))
    vectors = random.permutation(np.concatenate(blocks))
    unit: Matrix = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    return unit


def nearest(points: Matrix) -> NDArray[np.intp]:
    """Each point's nearest others by distance, which for unit vectors is the order of the cosine."""
    exact = points.astype(np.float64)
    squares = (exact**2).sum(axis=1)
    blocks = []
    for rows in np.array_split(np.arange(len(exact)), len(exact) // 500 + 1):
        distances = squares - 2 * exact[rows] @ exact.T
        distances[np.arange(len(rows)), rows] = np.inf
        blocks.append(np.argpartition(distances, NEIGHBOURS)[:, :NEIGHBOURS].copy())
    return np.concatenate(blocks)


def kept(vectors: Matrix, layout: Matrix) -> float:
    true, drawn = nearest(vectors), nearest(layout)
    return float((true[:, :, None] == drawn[:, None, :]).sum() / true.size)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_report(report: Path, vectors: Matrix) -> Measurement:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "runs").mkdir()
        np.save(folder / "runs" / "chunks.npy", vectors)
        labels = "".join(json.dumps({"id": row}) + "\n" for row in range(len(vectors)))
        (folder / "runs" / "chunks.jsonl").write_text(labels)
        (folder / "report.toml").write_text(f"[map]\nmax_points = {len(vectors)}\n")
        environment = {**os.environ, "REPORT_CACHE": str(folder / "cache")}
        before = children_cpu_seconds()
        subprocess.run(
            [report.resolve(), "render", "--quiet"],
            cwd=folder,
            env=environment,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        seconds = children_cpu_seconds() - before
        with (folder / "output" / "map.csv").open(newline="") as file:
            rows = sorted(csv.DictReader(file), key=lambda row: int(row["id"]))
    layout = np.array([[row["x"], row["y"]] for row in rows], dtype=np.float32)
    return Measurement(seconds, kept(vectors, layout))


def measure_opentsne(vectors: Matrix) -> Measurement:
    from openTSNE import TSNE
    from threadpoolctl import threadpool_limits

    # Idle BLAS threads spin, which would add to openTSNE's CPU time.
    with threadpool_limits(1):
        before = time.process_time()
        layout = TSNE(metric="cosine", n_jobs=1, random_state=0).fit(vectors)
        seconds = time.process_time() - before
    return Measurement(seconds, kept(vectors, np.asarray(layout, dtype=np.float32)))


def both(report: Path, count: int) -> dict[str, object]:
    vectors = make_vectors(count)
    ours, theirs = measure_report(report, vectors), measure_opentsne(vectors)
    return {"points": count, "report": asdict(ours), "openTSNE": asdict(theirs)}


if __name__ == "__main__":
    print(json.dumps([both(Path(sys.argv[1]), count) for count in (2000, 10000)]))
