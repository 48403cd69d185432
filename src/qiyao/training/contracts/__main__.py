"""`python -m qiyao.training.contracts`: build the training set, train, and write a model folder."""

from pathlib import Path
from random import Random
from typing import Annotated

import typer

from qiyao.contracts.cues import HINT_SIZES
from qiyao.document import View
from qiyao.training.checkpoint import resumable
from qiyao.training.config import Config
from qiyao.training.contracts.recipe import DRAFTED, Recipe
from qiyao.training.contracts.self_training import label, unlabelled_forms
from qiyao.training.corpus.vocabulary import read_lexicon
from qiyao.training.formats import read_examples
from qiyao.training.progress import show_progress
from qiyao.training.spans.presets import preset_config
from qiyao.training.trainer import prepare


def main(
    data: Annotated[Path, typer.Option(exists=True, help="Holds contracts/, forms/, values/ and lexicon/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    corpus: Annotated[Path, typer.Option(exists=True, help="Marked-up contracts.")] = DRAFTED,
    preset: Annotated[str | None, typer.Option(help="One of the paper's models, in the shipped one's place.")] = None,
    config: Annotated[Path | None, typer.Option(exists=True, help="TOML that overrides the defaults.")] = None,
) -> None:
    """Train the contract model."""
    show_progress()
    settings = (preset_config(preset) if preset else Config()).changed_by(config)
    filled, drafted = read_examples(data / "contracts" / "train.jsonl"), read_examples(corpus)
    blank = unlabelled_forms(data) if settings.teacher_epochs else []
    lexicon = read_lexicon(sorted((data / "lexicon").glob("*/*.txt*")))
    sources = {"filled_forms": len(filled), "drafted_contracts": len(drafted), "blank_forms": len(blank)}
    recipe = Recipe(filled + drafted, data / "values", settings)
    blank_texts = [View(form.text).text for form in blank]
    trainer = prepare(recipe.draw(Random(settings.seed)), blank_texts, HINT_SIZES, lexicon, settings, sources)
    with resumable(output, repr((settings, sources)).encode()):
        if blank:
            trainer.fit(recipe.draw, settings.teacher_epochs, output)
            recipe.self_labelled = label(blank, output)
        trainer.fit(recipe.draw, settings.epochs, output)


if __name__ == "__main__":
    typer.run(main)
