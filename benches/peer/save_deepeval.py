"""`save_deepeval.py ROWS FILE`: has DeepEval's own classes save a test run of the rows."""

import json
import sys
from pathlib import Path

from deepeval.test_run import LLMApiTestCase, MetricData, TestRun

METRICS = ["Faithfulness", "Contextual Recall", "Contextual Precision"]


def metric(name: str, score: float, claims: list[str], contexts: list[str]) -> MetricData:
    verdicts = [
        {"verdict": "yes" if i < 3 * score else "no", "reason": "A mock."} for i in range(3)
    ]
    sections = [f"Verdicts:\n{json.dumps(verdicts, indent=4)}"]
    if name == "Faithfulness":
        sections[:0] = [
            f"Truths (limit=None):\n{json.dumps(contexts, indent=4)}",
            f"Claims:\n{json.dumps(claims, indent=4)}",
        ]
    return MetricData(
        name=name,
        threshold=0.5,
        success=score >= 0.5,
        score=score,
        reason="A mock verdict.",
        evaluationModel="mock",
        verboseLogs=" \n \n".join(sections),
    )


def main(rows_file: str, run_file: str) -> None:
    cases = [
        LLMApiTestCase(
            name=row["id"],
            order=order,
            input=row["question"],
            actualOutput=row["answer"],
            expectedOutput=row["reference"],
            retrievalContext=row["contexts"],
            success=min(row["scores"]) >= 0.5,
            metricsData=[
                metric(name, score, row["claims"], row["contexts"])
                for name, score in zip(METRICS, row["scores"], strict=True)
            ],
        )
        for order, row in enumerate(json.loads(Path(rows_file).read_text()))
    ]
    with open(run_file, "w") as file:
        TestRun(testCases=cases).save(file)


if __name__ == "__main__":
    main(*sys.argv[1:])
