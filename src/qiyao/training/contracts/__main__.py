"""`python -m qiyao.training.contracts`: build the training set, train, and write a model folder."""

from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Annotated, Any

import typer
from safetensors.torch import load_file

from qiyao.contracts.cues import HINT_SIZES
from qiyao.document import View
from qiyao.runtime.folder import WEIGHTS, Manifest
from qiyao.training.calibrating import calibrate
from qiyao.training.checkpoint import resumable
from qiyao.training.config import Config
from qiyao.training.contracts.labelled import read_values
from qiyao.training.contracts.openings import fit_openings
from qiyao.training.contracts.recipe import Recipe, read_excerpts
from qiyao.training.contracts.records import with_records
from qiyao.training.contracts.self_training import label, unlabelled_forms
from qiyao.training.corpus.samples import Sample
from qiyao.training.corpus.vocabulary import read_lexicon, with_more_bigrams
from qiyao.training.export import export
from qiyao.training.formats import read_examples
from qiyao.training.networks.growth import grown, inherit
from qiyao.training.networks.network import Network
from qiyao.training.progress import show_progress
from qiyao.training.spans.presets import preset_config
from qiyao.training.spans.targets import to_sample
from qiyao.training.trainer import Trainer, define_tasks, prepare


def main(
    data: Annotated[Path, typer.Option(exists=True, help="Holds contracts/, forms/, values/ and lexicon/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    corpus: Annotated[Path, typer.Option(exists=True, help="The project's corpus.")] = Path("corpus"),
    start: Annotated[Path | None, typer.Option(exists=True, help="A model folder to go on from.")] = None,
    teacher: Annotated[Path | None, typer.Option(exists=True, help="Another model to label the blank forms.")] = None,
    preset: Annotated[str | None, typer.Option(help="One of the paper's models, in the shipped one's place.")] = None,
    config: Annotated[Path | None, typer.Option(exists=True, help="TOML that overrides the defaults.")] = None,
) -> None:
    """Train the contract model."""
    show_progress()
    settings = (preset_config(preset) if preset else Config(deal=True)).changed_by(config)
    filled = read_examples(data / "contracts" / "train.jsonl")
    drafted = read_examples(corpus / "train") + read_examples(corpus / "documents")
    examples = with_records(filled + drafted, corpus / "records") if settings.deal else filled + drafted
    blank = unlabelled_forms(data) if settings.teacher_epochs else []
    sources = {"filled_forms": len(filled), "drafted_contracts": len(drafted), "blank_forms": len(blank)}
    sources["with_records"] = sum(example.facts is not None for example in examples)
    recipe = Recipe(examples, data / "values", corpus / "phrases", settings)
    recipe.excerpts = read_excerpts(corpus / "excerpts")
    samples = [to_sample(example, settings) for example in examples]
    if start:
        trainer = _going_on_from(start, samples + recipe.as_written(), settings, sources)
    else:
        lexicon = read_lexicon(sorted((data / "lexicon").glob("*/*.txt*")))
        more_text = [View(form.text).text for form in blank]
        trainer = prepare(
            samples + recipe.draw(Random(settings.seed)), more_text, HINT_SIZES, lexicon, settings, sources
        )
    with resumable(output, repr((settings, sources)).encode()):
        if blank and not start:
            trainer.fit(recipe.draw, settings.teacher_epochs, output)
        recipe.self_labelled = label(blank, teacher or start or output) if blank else []
        trainer.fit(recipe.draw, settings.epochs, output)
        if isinstance(trainer.network, Network) and trainer.network.opening:
            fit_openings(trainer.network, trainer.manifest, recipe, settings.seed)
            export(trainer.network, trainer.manifest, output, settings.quantise)
        dev = read_examples(corpus / "dev") + read_examples(data / "contracts" / "dev.jsonl")
        values = read_values(corpus / "deals" / "dev") if settings.deal else None
        calibrate(output, with_records(dev, corpus / "records") if values else dev, values)


def _going_on_from(folder: Path, samples: list[Sample], config: Config, sources: dict[str, Any]) -> Trainer:
    """A trainer with the folder's vocabulary and weights, and with the samples' tasks and new bigrams."""
    old = Manifest.load(folder)
    tasks = [grown(task, old.tasks) for task in define_tasks(samples, config)]
    provenance = {"config": asdict(config), "sources": sources, "started_from": old.provenance}
    vocabulary = with_more_bigrams(old.vocabulary, [sample.text for sample in samples], config)
    trainer = Trainer(Manifest(vocabulary, tasks, HINT_SIZES, old.window, provenance), config)
    inherit(trainer.network, tasks, load_file(folder / WEIGHTS), old.tasks)
    return trainer


if __name__ == "__main__":
    typer.run(main)
