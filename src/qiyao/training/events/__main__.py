"""`python -m qiyao.training.events`: train the event model that ships."""

from pathlib import Path
from typing import Annotated

import typer

from qiyao.news.types import COUNTERPARTY_TYPES
from qiyao.runtime.folder import model_digest
from qiyao.training.checkpoint import is_finished, resumable
from qiyao.training.events.lessons import read_companies, taught
from qiyao.training.events.one_pass import CONFIG, set_threshold, train_one_pass
from qiyao.training.events.panel import load_panel
from qiyao.training.events.sources import UNLABELLED_TYPES, Sources
from qiyao.training.events.stories import Story
from qiyao.training.events.teacher import TEACHER, train_teacher
from qiyao.training.progress import show_progress

_THRESHOLD = 0.6


def main(
    data: Annotated[Path, typer.Option(exists=True, help="Holds events/ and values/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    corpus: Annotated[Path, typer.Option(exists=True, help="The project's labels and texts.")] = Path("corpus/events"),
    config: Annotated[Path | None, typer.Option(exists=True, help="TOML that overrides the defaults.")] = None,
    start: Annotated[Path | None, typer.Option(exists=True, help="A model of the same types to go on from.")] = None,
    teacher: Annotated[Path | None, typer.Option(help="The folder of a BERT teacher, trained if it is new.")] = None,
) -> None:
    """Train the event model."""
    if teacher and not start:
        raise typer.BadParameter("--teacher needs --start")
    show_progress()
    sources = Sources(data, corpus)
    by_source, quiet = sources.stories(), sources.quiet()
    if teacher and start:
        if not is_finished(teacher):
            with resumable(teacher, repr(TEACHER).encode()):
                train_teacher(by_source, quiet, sources.register, TEACHER, teacher)
        by_source, quiet = _taught(by_source | {"teacher_labelled": sources.unlabelled()}, quiet, teacher, start)
    counts = {name: len(stories) for name, stories in by_source.items()} | {"quiet_news": len(quiet)}
    contests = [story for year in UNLABELLED_TYPES for story in by_source.pop(year)]
    own = [story for stories in by_source.values() for story in stories]
    # The counterparty types have far fewer texts than the contests', so an epoch draws theirs twice.
    own += [story for story in (*contests, *own) if set(story.types) & set(COUNTERPARTY_TYPES)]
    own += by_source["model_written_risks"]
    settings = CONFIG.changed_by(config)
    with resumable(output, repr((settings, counts, start, teacher)).encode()):
        train_one_pass(contests, sources.register, settings, counts, output, weaker=own, quiet=quiet, start=start)
        set_threshold(output, _THRESHOLD)


def _taught(
    by_source: dict[str, list[Story]], quiet: list[Story], teacher: Path, student: Path
) -> tuple[dict[str, list[Story]], list[Story]]:
    """The same stories, with the two models' chances for the types that their labels say nothing of."""
    texts = (story.text for stories in (*by_source.values(), quiet) for story in stories if story.unknown)
    notes = teacher / f"read-with-{model_digest(student)[:8]}.jsonl"
    found = read_companies(load_panel(teacher, student), texts, notes)

    def filled(stories: list[Story]) -> list[Story]:
        return [taught(story, found[story.text]) if story.unknown else story for story in stories]

    return {source: filled(stories) for source, stories in by_source.items()}, filled(quiet)


if __name__ == "__main__":
    typer.run(main)
