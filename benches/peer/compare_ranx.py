"""`compare_ranx.py QRELS RUN...`: ranx's comparison on our four default metrics, with its t test."""

import sys

from ranx import Qrels, Run, compare

if __name__ == "__main__":
    qrels = Qrels.from_file(sys.argv[1], kind="trec")
    runs = [Run.from_file(file, kind="trec") for file in sys.argv[2:]]
    print(compare(qrels, runs, ["ndcg@10", "recall@10", "mrr", "map"], stat_test="student"))
