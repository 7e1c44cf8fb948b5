"""The four local models, each behind one plain method."""

import time
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from transformers import (
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RERANK_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
CHAT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
JUDGE_MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
TEMPERATURE = 0.3
MAX_ANSWER_TOKENS = 48

Vector = list[float]

# With one thread, CPU time is close to the wall time of an idle machine.
torch.set_num_threads(1)
torch.set_grad_enabled(False)
transformers.logging.set_verbosity_error()


def ms_since(start: float) -> float:
    """CPU milliseconds since a reading of `time.process_time`."""
    return round((time.process_time() - start) * 1000, 1)


class Embedder:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(EMBEDDING_MODEL)
        self._model = AutoModel.from_pretrained(EMBEDDING_MODEL)

    def embed(self, text: str) -> Vector:
        """The mean of the token vectors, scaled to length 1."""
        tokens = self._tokenizer(text, truncation=True, return_tensors="pt")
        mean = self._model(**tokens).last_hidden_state[0].mean(dim=0)
        return list((mean / mean.norm()).tolist())


class Reranker:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(RERANK_MODEL)
        self._model = AutoModelForSequenceClassification.from_pretrained(RERANK_MODEL)

    def score(self, question: str, passage: str) -> float:
        """How well the passage answers the question, as a logit."""
        tokens = self._tokenizer(question, passage, truncation=True, return_tensors="pt")
        return float(self._model(**tokens).logits[0, 0])


class Judge:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(JUDGE_MODEL)
        self._model = AutoModelForSequenceClassification.from_pretrained(JUDGE_MODEL)
        self._known: dict[tuple[str, str], float] = {}

    def entailment(self, passage: str, claim: str) -> float:
        """The probability that the claim follows from the passage."""
        if (passage, claim) not in self._known:
            tokens = self._tokenizer(passage, claim, truncation=True, return_tensors="pt")
            odds = self._model(**tokens).logits[0].softmax(dim=0)
            label = self._model.config.label2id["entailment"]
            self._known[passage, claim] = float(odds[label])
        return self._known[passage, claim]


@dataclass(frozen=True)
class Reply:
    text: str
    ms: float
    input_tokens: int
    output_tokens: int


class Chat:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(CHAT_MODEL)
        self._model = AutoModelForCausalLM.from_pretrained(CHAT_MODEL, dtype=torch.bfloat16)
        self._model.register_forward_pre_hook(_choose_kernels, with_kwargs=True)

    def reply(self, system: str, user: str, seed: int) -> Reply:
        start = time.process_time()
        torch.manual_seed(seed)
        prompt = self._tokenizer.apply_chat_template(
            [{"role": "system", "content": system}, {"role": "user", "content": user}],
            add_generation_prompt=True,
            return_dict=True,
            return_tensors="pt",
        )
        input_tokens = prompt["input_ids"].shape[1]
        output = self._model.generate(
            **prompt,
            do_sample=True,
            temperature=TEMPERATURE,
            max_new_tokens=MAX_ANSWER_TOKENS,
        )[0, input_tokens:]
        torch.backends.mkldnn.enabled = True
        text = self._tokenizer.decode(output, skip_special_tokens=True).strip()
        return Reply(text, ms_since(start), input_tokens, len(output))


def _choose_kernels(_model: object, _args: object, inputs: dict[str, Any]) -> None:
    """Use oneDNN for the prompt only: on single tokens it halves bfloat16 speed."""
    torch.backends.mkldnn.enabled = inputs["input_ids"].shape[1] > 1
