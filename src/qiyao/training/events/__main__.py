"""`python -m qiyao.training.events`: train the event model that ships."""

from pathlib import Path
from typing import Annotated

import typer

from qiyao.news.types import COUNTERPARTY_TYPES
from qiyao.training.checkpoint import resumable
from qiyao.training.events.one_pass import CONFIG, set_threshold, train_one_pass
from qiyao.training.events.sources import UNLABELLED_TYPES, Sources
from qiyao.training.progress import show_progress

_THRESHOLD = 0.6


def main(
    data: Annotated[Path, typer.Option(exists=True, help="Holds events/ and values/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    corpus: Annotated[Path, typer.Option(exists=True, help="The project's labels and texts.")] = Path("corpus/events"),
    config: Annotated[Path | None, typer.Option(exists=True, help="TOML that overrides the defaults.")] = None,
    start: Annotated[Path | None, typer.Option(exists=True, help="A model of the same types to go on from.")] = None,
) -> None:
    """Train the event model."""
    show_progress()
    sources = Sources(data, corpus)
    by_source, quiet = sources.stories(), sources.quiet()
    counts = {name: len(stories) for name, stories in by_source.items()} | {"quiet_news": len(quiet)}
    contests = [story for year in UNLABELLED_TYPES for story in by_source.pop(year)]
    own = [story for stories in by_source.values() for story in stories]
    # The counterparty types have far fewer texts than the contests', so an epoch draws theirs twice.
    own += [story for story in (*contests, *own) if set(story.types) & set(COUNTERPARTY_TYPES)]
    own += by_source["model_written_risks"]
    settings = CONFIG.changed_by(config)
    with resumable(output, repr((settings, counts, start)).encode()):
        train_one_pass(contests, sources.register, settings, counts, output, weaker=own, quiet=quiet, start=start)
        set_threshold(output, _THRESHOLD)


if __name__ == "__main__":
    typer.run(main)
