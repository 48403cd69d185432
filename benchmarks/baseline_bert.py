"""BERT-base with a softmax head for elements and one for clauses. It is scored as int8 ONNX."""

import json
from pathlib import Path

import numpy as np

from qiyao.onnx import load_onnxruntime, thread_budget
from qiyao.runtime.tags import Task
from qiyao.runtime.windows import batches, stitched, windows

NAME = "google-bert/bert-base-chinese"
LAYOUT = {"\n": "[unused1]", "\t": "[unused2]", " ": "[unused3]", "\x1f": "[unused4]"}


def to_ids(text, vocabulary):
    tokens = ["[CLS]", *(LAYOUT.get(character, character.lower()) for character in text), "[SEP]"]
    return [vocabulary.get(token, vocabulary["[UNK]"]) for token in tokens]


def train(labels, batches, folder):
    import torch
    from huggingface_hub import hf_hub_download
    from transformers import BertForTokenClassification

    from qiyao.training.trainer import keep_freed_memory

    keep_freed_memory()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tokens = Path(hf_hub_download(NAME, "vocab.txt")).read_text("utf-8").split("\n")
    vocabulary, sizes = {token: row for row, token in enumerate(tokens)}, [1 + 2 * len(v) for v in labels.values()]
    model = BertForTokenClassification.from_pretrained(NAME, num_labels=sum(sizes), attention_probs_dropout_prob=0)
    groups = [
        {"params": part.parameters(), "peak": peak} for part, peak in ((model.bert, 1e-4), (model.classifier, 1e-3))
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    model.train()
    for batch, spent in batches(4):
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(to_ids(text, vocabulary)) for text, _ in batch], True)
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            scores = model(ids, ids > 0).logits
        loss = 0
        for task, task_scores in zip(labels, scores.float().split(sizes, -1), strict=True):
            tags = torch.zeros_like(ids)
            for row, (_, spans) in zip(tags, batch, strict=True):
                for start, end, label in (span for span in spans[task] if span[2] in labels[task]):
                    row[start + 1 : end + 1] = 2 + 2 * labels[task].index(label)
                    row[start + 1] -= 1
            loss += torch.nn.functional.cross_entropy(task_scores[ids > 0], tags[ids > 0])
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(spent / 0.05, 1 - spent)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
    (folder / "model.json").write_text(json.dumps({"labels": labels, "vocabulary": vocabulary}))
    axes = {"ids": {0: "window", 1: "position"}}
    torch.onnx.export(model.eval(), (ids,), folder / "fp32.onnx", input_names=["ids"], dynamic_axes=axes, dynamo=False)
    load_onnxruntime()
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx", per_channel=True, reduce_range=True)


def load_network(folder):
    """From a text to its scores, in one pass."""
    onnxruntime = load_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_budget()
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    vocabulary = json.loads((folder / "model.json").read_text())["vocabulary"]

    def score(windows):
        framed = np.pad(windows, ((0, 0), (1, 1)), constant_values=(vocabulary["[CLS]"], vocabulary["[SEP]"]))
        return session.run(None, {"ids": framed})[0][:, 1:-1]

    def score_text(text):
        ids = np.array(to_ids(text, vocabulary)[1:-1])
        cuts = windows(len(ids), 254, 16)
        return stitched(map(score, batches(ids, cuts, 4)), cuts)

    return score_text


def load(folder):
    network, labels = load_network(folder), json.loads((folder / "model.json").read_text())["labels"]
    decoders = [decoder(*task) for task in labels.items()]

    def tag(text):
        scores = network(text)
        for task, transitions in decoders:
            own, scores = np.hsplit(scores, [len(task.tags)])
            marginals = task.text_probabilities(transitions, own)
            yield from ((span.start, span.end, span.label) for span in task.decode(marginals, own[:, :0]))

    return tag


def decoder(name, labels):
    """qiyao's own, over well-formed tag sequences. The likeliest tag of each character alone leaves spans in shreds."""
    tags = ["", *(f"{place}-{label}" for label in labels for place in "BI")]
    broken = [[tag.startswith("I") and last[1:] != tag[1:] for tag in tags] for last in tags]
    return Task(name, tags), -20.0 * np.array(broken)
