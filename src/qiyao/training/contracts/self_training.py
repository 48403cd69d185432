"""Blank forms, labelled by an earlier model, as more wording for the next to learn from."""

from pathlib import Path

from qiyao.contracts.extractor import Extractor
from qiyao.contracts.labels import CLAUSES
from qiyao.document import Document
from qiyao.readers import read
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.corpus.lines import read_records

_PRINTED = {
    "title",
    "subject",
    "dispute_method",
    "tax_included",
    "invoice_type",
    "copies",
    "party_a_copies",
    "party_b_copies",
}
"""What a blank form may state. Anything else that the teacher finds there is invented."""
_LONGEST = 9000  # characters: a few very long forms would outweigh the rest


def unlabelled_forms(data: Path) -> list[Document]:
    """One form of each family that neither the training set nor the dev set uses."""
    used = {
        record.get("family") for split in ("train", "dev") for record in read_records(data / f"contracts/{split}.jsonl")
    }
    files = {form["family"]: data / "forms" / str(form["file"]) for form in read_records(data / "forms/index.jsonl")}
    texts = (read(file.read_bytes(), file.name).text for family, file in files.items() if family not in used)
    return [Document(text[: text.rfind("\n", 0, _LONGEST) + 1]) for text in texts]


def label(forms: list[Document], teacher: Path) -> list[Example]:
    extractor = Extractor.load(teacher)
    examples = []
    for form in forms:
        spans = [span for span in extractor.spans(form.text) if span.label in CLAUSES or span.label in _PRINTED]
        examples.append(Example(form.text, tuple(Mark(span.label, span.start, span.end) for span in spans)))
    return examples
