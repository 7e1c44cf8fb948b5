"""Installs the peers, has each save a run with a mock system, and knows how each exports it."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from inputs import made, rows
from measure import Command

SCRIPTS = Path(__file__).resolve().parent / "peer"
QUESTIONS = 1000
PYTHON_PEERS = {
    "inspect": "inspect-ai==0.3.298",
    "deepeval": "deepeval==4.3.1",
    "ranx": "ranx==0.3.21",
    "opentsne": "openTSNE==1.0.4",
}
PROMPTFOO = "promptfoo@0.126.0"
OFFLINE = {
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
}
SAVED_AS = {"promptfoo": "promptfoo.json", "inspect": "inspect.eval", "deepeval": "deepeval.json"}


def call(
    *words: str | Path, environment: Mapping[str, str] = OFFLINE, cwd: Path | None = None
) -> None:
    subprocess.run(words, env={**os.environ, **environment}, cwd=cwd, check=True, stdout=sys.stderr)


def python(home: Path, peer: str) -> Path:
    """The folder of programs in a Python peer's own environment."""

    def install(folder: Path) -> None:
        call(sys.executable, "-m", "venv", folder)
        call(folder / "bin" / "pip", "install", "--quiet", PYTHON_PEERS[peer])

    return made(home / peer, install) / "bin"


def conda(home: Path) -> Path:
    """The folder that holds trec_eval, and a Node new enough for promptfoo."""

    def install(folder: Path) -> None:
        folder.rmdir()
        packages = ["trec_eval=9.0.8", "nodejs=24"]
        call("micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", *packages)

    return made(home / "conda", install) / "bin"


def promptfoo(home: Path) -> tuple[Path, dict[str, str]]:
    """The program, and the environment to run it in."""
    environment = OFFLINE | {"PATH": f"{conda(home)}{os.pathsep}{os.environ['PATH']}"}

    def install(folder: Path) -> None:
        call("npm", "install", "--prefix", folder, PROMPTFOO, environment=environment)

    return made(home / "promptfoo", install) / "node_modules" / ".bin" / "promptfoo", environment


def save_promptfoo_run(home: Path, folder: Path) -> None:
    program, environment = promptfoo(home)
    checks = [
        {"type": "context-faithfulness", "metric": "faithfulness"},
        {"type": "context-recall", "metric": "recall", "value": "{{reference}}"},
    ]
    shared = {"threshold": 0.5, "contextTransform": "context.metadata.contexts"}
    mock = f"file://{SCRIPTS / 'promptfoo_mock.cjs'}"
    config = {
        "prompts": ["{{query}}"],
        "providers": [{"id": mock, "config": {"rows": str(rows(home, QUESTIONS))}}],
        "defaultTest": {
            "options": {"provider": mock},
            "assert": [
                *(check | shared for check in checks),
                {"type": "icontains", "value": "{{reference}}"},
            ],
        },
        "tests": [
            {
                "description": row["id"],
                "vars": {"query": row["question"], "reference": row["reference"]},
            }
            for row in json.loads(rows(home, QUESTIONS).read_text())
        ],
    }
    (folder / "config.json").write_text(json.dumps(config))
    environment |= {"PROMPTFOO_CONFIG_DIR": str(folder), "PROMPTFOO_FAILED_TEST_EXIT_CODE": "0"}
    flags = [
        "--config",
        "config.json",
        "--output",
        SAVED_AS["promptfoo"],
        "--no-table",
        "--no-cache",
    ]
    call(program, "eval", *flags, environment=environment, cwd=folder)


def saved_run(home: Path, tool: str) -> Path:
    """A run of 1,000 questions, written by the tool itself."""

    def save(folder: Path) -> None:
        if tool == "promptfoo":
            save_promptfoo_run(home, folder)
        else:
            arguments = [rows(home, QUESTIONS), folder / SAVED_AS[tool]]
            call(python(home, tool) / "python", SCRIPTS / f"save_{tool}.py", *arguments, cwd=folder)

    return made(home / f"saved-by-{tool}", save) / SAVED_AS[tool]


def export(home: Path, tool: str, saved: Path, scratch: Path) -> Command:
    """The tool's own way from a saved run to static HTML."""
    site = scratch / f"{tool}-site"
    if tool == "promptfoo":
        # Loading the file into its database is left out of the measurement, in its favour.
        program, environment = promptfoo(home)
        environment |= {"PROMPTFOO_CONFIG_DIR": str(scratch / "promptfoo")}
        call(program, "import", saved, environment=environment)
        return Command([program, "export", "eval", "latest", "-o", "run.html"], environment)
    if tool == "inspect":
        logs = scratch / "logs"
        logs.mkdir()
        shutil.copy(saved, logs)
        bundle: list[str | Path] = ["view", "bundle", "--log-dir", logs, "--output-dir", site]
        return Command([python(home, tool) / "inspect", *bundle], OFFLINE, [site])
    return Command(
        [python(home, tool) / "python", SCRIPTS / "export_deepeval.py", saved, site],
        OFFLINE,
        [site],
    )
