"""From labelled contracts to the samples of one epoch."""

from collections.abc import Callable, Sequence
from importlib.metadata import distribution
from pathlib import Path
from random import Random

from qiyao.training.config import Config
from qiyao.training.contracts import damage, recombine, redraw
from qiyao.training.contracts.deals import Deals
from qiyao.training.contracts.inventor import Inventor
from qiyao.training.contracts.party_blocks import add_party_block
from qiyao.training.contracts.redraw_parts import PartBank, shuffle_columns
from qiyao.training.corpus.example import Example
from qiyao.training.corpus.lines import read_lines
from qiyao.training.corpus.samples import Sample
from qiyao.training.formats.markup import parse_markup
from qiyao.training.spans.targets import to_sample

DRAFTED = Path(str(distribution("qiyao").locate_file("qiyao_corpus")))
"""The copy of `corpus/train` that is installed beside the package, so that fine-tuning can replay it."""
_SELF_LABELLED_SHARE, _LONG_SHARE, _SHORT_SHARE = 0.15, 0.55, 0.7  # in each epoch
_LONG = 3000  # characters: most of such a contract is printed conditions, which teach little for their time

Changes = list[tuple[float, Callable[[Example, Random], Example]]]
"""In order, each with the share of contracts that get it."""
LAYOUT_CHANGES: Changes = [
    (0.1, damage.pad_values),
    (0.1, damage.drop_colons),
    (0.15, damage.change_separators),
    (0.15, damage.hard_wrap),
    (0.2, damage.wrap_values),
    (0.1, damage.add_footers),
    (0.12, damage.remove_line_breaks),
    (0.12, damage.ocr_slips),
]


class Recipe:
    def __init__(self, examples: Sequence[Example], values: Path, phrases: Path, config: Config) -> None:
        self.examples, self._config = [damage.join_wrapped_clauses(example) for example in examples], config
        self.self_labelled: list[Example] = []
        self.excerpts: list[Example] = []
        inventor = Inventor(values, self.examples, Random(config.seed))
        with_records = [example for example in self.examples if example.facts is not None]
        self.deals = Deals(with_records, phrases, inventor) if with_records else None
        self._changes: Changes = [
            (0.3, recombine.ClauseBank(with_records or self.examples).borrow),
            (0.6, PartBank(with_records, inventor).redraw),
            (0.4, shuffle_columns),
            (0.25, lambda example, _: recombine.swap_parties(example)),
            (0.15, recombine.use_role_words),
            (0.12, recombine.declare_role_words),
            (0.15, recombine.drop_headings),
            (0.3, recombine.renumber),
            (0.9, lambda example, random: redraw.redraw_names(example, inventor, random)),
            (0.25, lambda example, random: redraw.lengthen_title(example, inventor, random)),
            (0.1, redraw.drop_total_in_figures),
            (0.8, redraw.redraw_amounts),
            (0.8, redraw.redraw_dates),
            (0.5, redraw.redraw_counts),
            (0.4, lambda example, random: add_party_block(example, inventor, random)),
            (0.25, redraw.blank_out),
            *LAYOUT_CHANGES,
        ]

    def draw(self, random: Random) -> list[Sample]:
        examples = [
            e for e in self.examples if random.random() < (_SHORT_SHARE if len(e.text) < _LONG else _LONG_SHARE)
        ]
        examples += random.sample(self.self_labelled, int(len(self.self_labelled) * _SELF_LABELLED_SHARE))
        examples += [excerpt for excerpt in self.excerpts if random.random() < _SHORT_SHARE]
        if self.deals and self._config.augment:
            examples += self.deals.draw(random)
        examples = [self.vary(example, random) for example in examples] if self._config.augment else examples
        return [to_sample(example, self._config) for example in examples]

    def as_written(self) -> list[Sample]:
        """The excerpts and the written passages, unchanged."""
        passages = self.deals.written() if self.deals else []
        return [to_sample(example, self._config) for example in self.excerpts + passages]

    def vary(self, example: Example, random: Random) -> Example:
        return varied(example, self._changes, random)


def read_excerpts(folder: Path) -> list[Example]:
    """A few lines of a contract on each line, with their elements and clauses."""
    files = sorted(folder.glob("*.txt"))
    return [parse_markup(line, file.name) for file in files for line in read_lines(file)]


def varied(example: Example, changes: Changes, random: Random) -> Example:
    for share, change in changes:
        if random.random() < share:
            example = change(example, random)
    return example
