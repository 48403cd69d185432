"""`python -m qiyao.training.by_name`: train the network that reads a field by its name."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Annotated

import torch
import typer

from qiyao.contracts.by_name.features import CODES
from qiyao.contracts.by_name.reader import NameReader
from qiyao.contracts.calibration import OWN, Calibration
from qiyao.training.by_name.facts import Labelled, with_facts
from qiyao.training.by_name.fitting import export, fit
from qiyao.training.by_name.held_out import HELD_OUT, is_not_held_out
from qiyao.training.by_name.meanings import common_words, from_sentence_model
from qiyao.training.by_name.network import NameTagger
from qiyao.training.by_name.questions import Questions
from qiyao.training.by_name.scoring import ask, dev_texts
from qiyao.training.calibrating import fit_curve
from qiyao.training.corpus.vectors import from_bert, from_text
from qiyao.training.formats import read_examples

_CHARACTER_MODEL = "google-bert/bert-base-chinese"
_WORD_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FIRST_RATE, _SECOND_RATE = 0.008, 0.005
_RIGHT = 0.985  # of what is unshaded on the dev set, so that new texts keep 98%


def main(
    data: Annotated[Path, typer.Option(exists=True, help="Holds contracts/train.jsonl and contracts/dev.jsonl.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    held_out: Annotated[Path | None, typer.Option(help="A folder for the first round's model.")] = None,
    corpus: Annotated[Path, typer.Option(exists=True, help="The project's corpus.")] = Path("corpus"),
    epochs: Annotated[int, typer.Option(min=1, help="Of each round.")] = 9,
    seed: int = 0,
) -> None:
    """The first round leaves five names out, so that reading a new name can be measured. The second asks for all."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    torch.manual_seed(seed)
    sources = corpus / "train", corpus / "documents", data / "contracts" / "train.jsonl"
    examples = [example for source in sources for example in read_examples(source)]
    texts = with_facts(examples, [corpus / "records" / "train", corpus / "records" / "forms"])
    dev, network, random = dev_texts(data, corpus), _new_network(texts), Random(seed)
    fit(network, Questions(texts, is_not_held_out, network.word_vectors, random), epochs, _FIRST_RATE)
    if held_out:
        _save(network, held_out, dev, is_not_held_out)
    fit(network, Questions(texts, bool, network.word_vectors, random), epochs, _SECOND_RATE)
    _save(network, output, dev, bool)


def _new_network(texts: Sequence[Labelled]) -> NameTagger:
    plain = [text.page.text for text in texts]
    counts = Counter("".join(plain))
    characters = "".join(character for character, _ in counts.most_common() if ord(character) < CODES - 1)
    character_vectors = from_bert(_CHARACTER_MODEL) or from_text(plain, characters)
    return NameTagger(characters, character_vectors, from_sentence_model(_WORD_MODEL, common_words(plain)))


def _save(network: NameTagger, folder: Path, dev: Sequence[Labelled], may_ask: Callable[[str], bool]) -> None:
    export(network, folder)
    outcomes = ask(NameReader.load(folder), dev, list(filter(may_ask, HELD_OUT)))
    judged = [(outcome.score, outcome.is_right) for outcome in outcomes if outcome.found and may_ask(outcome.name)]
    Calibration({OWN: fit_curve(judged, _RIGHT)}).save(folder)


if __name__ == "__main__":
    typer.run(main)
