"""`python -m qiyao.training.contracts`: build the training set, train, and write a model folder."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from qiyao.contracts.cues import HINT_SIZES
from qiyao.training.config import Config
from qiyao.training.contracts.recipe import Recipe
from qiyao.training.corpus.files import read_examples
from qiyao.training.corpus.vocabulary import read_lexicon
from qiyao.training.trainer import train


def main(
    data: Annotated[Path, typer.Option(exists=True, help="Holds contracts/train.jsonl, values/ and lexicon/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    corpus: Annotated[Path, typer.Option(exists=True, help="Marked-up contracts.")] = Path("corpus/train"),
    config: Annotated[Path | None, typer.Option(exists=True, help="TOML that overrides the defaults.")] = None,
) -> None:
    """Train the contract model."""
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    logging.getLogger("qiyao").setLevel(logging.INFO)
    settings = Config.load(config) if config else Config()
    forms, drafted = read_examples(data / "contracts" / "train.jsonl"), read_examples(corpus)
    lexicon = read_lexicon(sorted((data / "lexicon").glob("*/*.txt*")))
    sources = {"filled_forms": len(forms), "drafted_contracts": len(drafted)}
    train(Recipe(forms + drafted, data / "values", settings).draw, HINT_SIZES, lexicon, settings, output, sources)


if __name__ == "__main__":
    typer.run(main)
