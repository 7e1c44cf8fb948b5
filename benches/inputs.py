"""Seeded inputs. Their words and scores are random: only their shape and size mean anything."""

import itertools
import json
import random
from collections.abc import Callable
from functools import cache
from pathlib import Path

Json = dict[str, object]

SOURCES = 2000
CHUNKS_OF_A_SOURCE = 3


def made(folder: Path, make: Callable[[Path], None]) -> Path:
    """Fills `folder` unless an earlier call finished doing so."""
    done = folder.with_suffix(".done")
    if not done.exists():
        folder.mkdir(parents=True, exist_ok=True)
        make(folder)
        done.touch()
    return folder


@cache
def vocabulary() -> tuple[list[str], list[float]]:
    """Invented words, with cumulative weights that follow Zipf's law."""
    chance = random.Random(0)
    syllables = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(1, 4))) for _ in range(8000)]
    return words, list(itertools.accumulate(1 / (rank + 10) for rank in range(len(words))))


def sentence(chance: random.Random, length: int, end: str = ".") -> str:
    words, weights = vocabulary()
    return " ".join(chance.choices(words, cum_weights=weights, k=length)).capitalize() + end


@cache
def chunk(number: int, characters: int) -> str:
    chance = random.Random(number)
    return " ".join(sentence(chance, 12) for _ in range(characters // 40))[:characters]


def result(question: int, run: int) -> Json:
    fixed, chance = random.Random(question), random.Random(f"{question} {run}")
    near = fixed.sample(range(SOURCES), 6)
    expected = [f"doc-{source}" for source in near[:2]]
    pool = [source * CHUNKS_OF_A_SOURCE + i for source in near for i in range(CHUNKS_OF_A_SOURCE)]
    picked = chance.sample(pool, 6)
    sources = [f"doc-{number // CHUNKS_OF_A_SOURCE}" for number in picked]
    cited = chance.sample(range(6), 3)
    claims = [chunk(picked[rank], 800).split(".")[1].strip() + "." for rank in cited]
    backed = [chance.random() < 0.9 for _ in claims]
    found = [source for source in expected if source in sources]
    verdict, score = chance.choice([("correct", 1)] * 4 + [("partial", 0.5), ("incorrect", 0)])
    judged = [
        {"claim": text, "supported": ok, "source": rank + 1 if ok else None}
        | {"reason": sentence(chance, 10)}
        for text, ok, rank in zip(claims, backed, cited, strict=True)
    ]
    return {
        "id": f"q{question}",
        "group": f"topic-{question % 8}",
        "question": sentence(fixed, 10, "?"),
        "reference": sentence(fixed, 16),
        "expected": expected,
        "retrieved": [
            {"source": source, "distance": round(0.3 + rank / 20, 3), "text": chunk(number, 800)}
            for rank, (source, number) in enumerate(zip(sources, picked, strict=True))
        ],
        "answer": " ".join([*claims, sentence(chance, 20)]),
        "answerMs": chance.randint(800, 6000),
        "outputTokens": chance.randint(50, 400),
        "metrics": {
            "answerCorrectness": {"score": score, "verdict": verdict},
            "contextRecall": {"score": len(found) / 2, "found": found},
            "faithfulness": {"score": sum(backed) / 3, "claims": judged},
            "answerRelevancy": chance.random(),
        },
    }


def native(home: Path, runs: int, questions: int) -> Path:
    """Runs with six chunks of 800 characters for each question."""

    def make(folder: Path) -> None:
        for run in range(runs):
            saved = {
                "date": f"2025-{run // 28 + 1:02}-{run % 28 + 1:02}",
                "config": {"variant": run, "k": 6},
                "results": [result(question, run) for question in range(questions)],
            }
            (folder / f"variant-{run}.json").write_text(json.dumps(saved))

    return made(home / f"native-{runs}x{questions}", make)


def trec(home: Path, runs: int, queries: int, depth: int) -> Path:
    """Judgments in `qrels.txt` and a `.trec` file for each run, over millions of documents."""

    def make(folder: Path) -> None:
        chance = random.Random(1)
        pools = [chance.sample(range(8_000_000), 2 * depth) for _ in range(queries)]
        with (folder / "qrels.txt").open("w") as file:
            for query, pool in enumerate(pools):
                file.writelines(f"{query} 0 d{doc} {chance.randint(1, 3)}\n" for doc in pool[:4])
        for run in range(runs):
            with (folder / f"system{run}.trec").open("w") as file:
                for query, pool in enumerate(pools):
                    lift = 0.3 + run / 100
                    scores = [(chance.random() + lift * (i < 4), doc) for i, doc in enumerate(pool)]
                    for rank, (score, doc) in enumerate(sorted(scores, reverse=True)[:depth], 1):
                        file.write(f"{query} Q0 d{doc} {rank} {score:.6f} system{run}\n")

    return made(home / f"trec-{runs}x{queries}", make)


def rows(home: Path, questions: int) -> Path:
    """What the peers' mock systems answer: five contexts of 500 characters for each question."""

    def row(question: int) -> Json:
        chance = random.Random(question)
        contexts = [chunk(number, 500) for number in chance.sample(range(SOURCES), 5)]
        claims = [contexts[0].split(".")[0] + ".", sentence(chance, 12), sentence(chance, 10)]
        return {
            "id": f"q{question}",
            "question": sentence(chance, 9, "?"),
            "contexts": contexts,
            "claims": claims,
            "answer": " ".join(claims),
            "reference": " ".join(claims[:2]),
            "scores": [chance.choice([0, 0.5, 1, 1]) for _ in range(3)],
        }

    def make(folder: Path) -> None:
        (folder / "rows.json").write_text(json.dumps([row(i) for i in range(questions)]))

    return made(home / f"rows-{questions}", make) / "rows.json"
