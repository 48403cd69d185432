"""`python -m qiyao.training.events`: train the event model that ships."""

from pathlib import Path
from typing import Annotated

import typer

from qiyao.news.types import COUNTERPARTY_TYPES
from qiyao.runtime import Tagger
from qiyao.runtime.folder import model_digest
from qiyao.training.checkpoint import is_finished, resumable
from qiyao.training.events.lessons import most_doubted, read_companies, taught
from qiyao.training.events.one_pass import CONFIG, set_threshold, train_one_pass
from qiyao.training.events.panel import load_panel
from qiyao.training.events.sources import UNLABELLED_TYPES, Sources
from qiyao.training.events.stories import Story
from qiyao.training.events.teacher import TEACHER, train_teacher
from qiyao.training.progress import show_progress
from qiyao.training.trainer import keep_freed_memory

_THRESHOLD = 0.66
_TAUGHT_CHARACTERS = 600_000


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
    keep_freed_memory()
    sources = Sources(data, corpus)
    by_source, quiet = sources.stories(), sources.quiet()
    if teacher and start:
        if not is_finished(teacher):
            with resumable(teacher, repr(TEACHER).encode()):
                train_teacher(by_source, quiet, sources.register, TEACHER, teacher)
        by_source = _taught(by_source, sources.unlabelled(), teacher, start)
    counts = {name: len(stories) for name, stories in by_source.items()} | {"quiet_news": len(quiet)}
    contests = [story for year in UNLABELLED_TYPES for story in by_source.pop(year)]
    own = [story for stories in by_source.values() for story in stories]
    # The counterparty types have far fewer texts than the contests', so an epoch draws theirs twice.
    own += [story for story in (*contests, *own) if set(story.types) & set(COUNTERPARTY_TYPES)]
    own += by_source["model_written_risks"] + by_source.get("teacher_labelled", [])
    settings = CONFIG.changed_by(config)
    with resumable(output, repr((settings, counts, start, teacher)).encode()):
        train_one_pass(contests, sources.register, settings, counts, output, weaker=own, quiet=quiet, start=start)
        set_threshold(output, _THRESHOLD)


def _taught(
    by_source: dict[str, list[Story]], unlabelled: list[Story], teacher: Path, student: Path
) -> dict[str, list[Story]]:
    """The stories with the two models' chances for their unknown types, and those of the unlabelled that were read."""
    open_stories = [story for stories in (*by_source.values(), unlabelled) for story in stories if story.unknown]
    texts = most_doubted(Tagger.load(student), open_stories, _TAUGHT_CHARACTERS)
    notes = teacher / f"read-with-{model_digest(student)[:8]}.jsonl"
    found = read_companies(load_panel(teacher, student), texts, notes)
    with_unlabelled = by_source | {"teacher_labelled": [story for story in unlabelled if story.text in found]}
    return {
        source: [taught(story, found[story.text]) if story.text in found else story for story in stories]
        for source, stories in with_unlabelled.items()
    }


if __name__ == "__main__":
    typer.run(main)
