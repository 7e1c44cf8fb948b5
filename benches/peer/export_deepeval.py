"""`export_deepeval.py FILE FOLDER`: DeepEval's HTML report, which has no command of its own."""

import sys

from deepeval.evaluate.console_report import EvaluationConsoleReport
from deepeval.evaluate.utils import create_test_result
from deepeval.test_run import TestRun

if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        run = TestRun.load(file)
    results = [create_test_result(case) for case in run.test_cases]
    EvaluationConsoleReport(results).export_to_html(sys.argv[2])
