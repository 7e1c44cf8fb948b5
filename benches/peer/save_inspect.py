"""`save_inspect.py ROWS LOG`: has Inspect write a log of the rows, with a mock model."""

import json
import shutil
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import TaskState, generate


def saved_score(position: int, name: str) -> Scorer:
    def make() -> Scorer:
        async def score(state: TaskState, _target: Target) -> Score:
            claims = [{"claim": claim, "supported": True} for claim in state.metadata["claims"]]
            value = state.metadata["scores"][position]
            return Score(value=value, explanation="A mock verdict.", metadata={"claims": claims})

        return score

    return scorer(metrics=[mean()], name=name)(make)()


def output(answer: str) -> ModelOutput:
    made = ModelOutput.from_content("mockllm/model", answer)
    made.usage = ModelUsage(input_tokens=600, output_tokens=40, total_tokens=640)
    return made


def main(rows_file: str, log_file: str) -> None:
    rows = json.loads(Path(rows_file).read_text())
    samples = [
        Sample(
            id=row["id"],
            input=row["question"],
            target=row["reference"],
            metadata={key: row[key] for key in ("contexts", "claims", "scores")},
        )
        for row in rows
    ]
    scorers = [saved_score(i, name) for i, name in enumerate(["correct", "faithfulness", "recall"])]
    model = get_model("mockllm/model", custom_outputs=[output(row["answer"]) for row in rows])
    task = inspect_ai.Task(dataset=samples, solver=generate(), scorer=scorers)
    [log] = inspect_ai.eval(task, model=model, display="none", max_samples=1, log_buffer=250)
    if log.status != "success":
        raise SystemExit(str(log.error))
    shutil.move(log.location, log_file)


if __name__ == "__main__":
    main(*sys.argv[1:])
