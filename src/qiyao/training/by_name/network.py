"""A small tagger that is told a name, and scores where that field's value starts, goes on and ends."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qiyao.contracts.by_name.features import CODE, CODES, COLUMNS, INSIDE_WEIGHT, Words
from qiyao.training.by_name.meanings import unit_table
from qiyao.training.corpus.vectors import Vectors

_CHARACTER_MEANING, _WORD_MEANING = 128, 96
_SPELLING, _NARROW, _WIDTH, _HIDDEN = 24, 32, 96, 64
_OWN_SPELLINGS = 1200  # the commonest characters, which get a learnt vector too
_LIKENESSES = 25
_UNKNOWN = 1
_SCALE = 8  # brings a unit vector's numbers near 1


class NameTagger(nn.Module):
    """It sees a name chiefly through how like the name each character and word is, and so can read one that is new."""

    rows: Tensor
    character_meanings: Tensor
    word_meanings: Tensor

    def __init__(self, characters: str, character_vectors: Vectors, word_vectors: Vectors) -> None:
        """`characters` come with the commonest first."""
        super().__init__()
        self.words = Words(word_vectors.rows)
        rows = torch.full((CODES,), _UNKNOWN, dtype=torch.int16)
        rows[0] = 0
        rows[[ord(character) for character in characters]] = torch.arange(2, len(characters) + 2, dtype=torch.int16)
        self.register_buffer("rows", rows)
        self.register_buffer("character_meanings", unit_table(characters, character_vectors, _CHARACTER_MEANING, 2))
        self.register_buffer("word_meanings", unit_table(self.words.words, word_vectors, _WORD_MEANING, 1))
        self.spellings = nn.Embedding(_OWN_SPELLINGS, _SPELLING)
        nn.init.normal_(self.spellings.weight, std=0.3)
        self.character = nn.Linear(_CHARACTER_MEANING, _NARROW)
        self.word = nn.Linear(_WORD_MEANING, _NARROW, bias=False)
        self.name = nn.Linear(3 * _NARROW, _NARROW)
        self.phrases = nn.Conv1d(_SPELLING + _NARROW + _LIKENESSES + len(COLUMNS) - 1, _WIDTH, 3, padding=1)
        self.gate = nn.Linear(_NARROW, 2 * _WIDTH)
        self.lstm = nn.LSTM(_WIDTH, _HIDDEN, batch_first=True, bidirectional=True)
        self.wanted = nn.Linear(_NARROW, 2 * _HIDDEN)
        self.output = nn.Linear(2 * _HIDDEN, 4)

    @property
    def word_vectors(self) -> Vectors:
        return Vectors({word: row for row, word in enumerate(self.words.words, 1)}, self.word_meanings.float().numpy())

    def forward(self, text: Tensor, name: Tensor) -> Tensor:
        """For each character: the scores of a value's start, inside and end, and of the words that announce it."""
        rows, characters, words, narrow = self._embedded(text)
        _, name_characters, name_words, name_narrow = self._embedded(name)
        in_name = (name[..., CODE] > 0).float()
        same = (text[..., CODE, None] == name[:, None, :, CODE]).float() * in_name[:, None]
        likenesses = _likenesses(
            same,
            2 * characters @ name_characters.transpose(1, 2) * (1 - same),
            words @ name_words.transpose(1, 2),
            narrow @ name_narrow.transpose(1, 2) / _NARROW,
            in_name,
        )
        modifiers = (name_narrow * in_name[..., None])[:, 2:].sum(1) / 2
        asked = self._dropped(torch.tanh(self.name(torch.cat([name_narrow[:, :2].flatten(1), modifiers], -1))), 0.2)
        spellings = self.spellings(torch.where(rows < _OWN_SPELLINGS, rows, _UNKNOWN))
        wording = self._dropped(torch.cat([spellings, narrow], -1), 0.15)
        inputs = torch.cat([wording, 2 * likenesses, text[..., CODE + 1 : len(COLUMNS)]], -1)
        phrases = self.phrases(inputs.transpose(1, 2)).transpose(1, 2)
        scale, shift = self.gate(asked)[:, None].chunk(2, -1)
        states, _ = self.lstm(torch.relu(phrases * (1 + scale / 2) + shift / 2))
        scores: Tensor = 3 * self.output(self._dropped(states, 0.15) * (1 + self.wanted(asked)[:, None] / 2))
        return scores

    def _embedded(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Each character's row, its meaning, that of the word which it ends, and a narrow learnt blend of the two."""
        rows = self.rows[features[..., CODE].long()].long()
        characters, words = self.character_meanings[rows].float(), self.word_meanings[features[..., -1].long()].float()
        return rows, characters, words, self.character(characters * _SCALE) + self.word(words * _SCALE / 2)

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        """Dropout with one mask for all of a text's characters, which is far quicker to draw."""
        if not self.training:
            return values
        mask = torch.ones_like(values[:, :1] if values.dim() == 3 else values)
        return values * functional.dropout(mask, share)


def _likenesses(same: Tensor, characters: Tensor, words: Tensor, learnt: Tensor, in_name: Tensor) -> Tensor:
    """Each argument compares each place in the text with each place in the name, whose last character comes first."""
    is_first = in_name - functional.pad(in_name[:, 1:], (0, 1))
    ends_first_word = functional.pad(is_first[:, 1:], (0, 1))

    def summed_up(likeness: Tensor, first: Tensor) -> list[Tensor]:
        """With the name's last three places, with its first, and with its likest."""
        return [likeness[..., :3], (likeness * first[:, None]).sum(-1, keepdim=True), likeness.amax(-1, keepdim=True)]

    same_pair = _later(same, 1)[..., 1:] * same[..., :-1]
    words = torch.maximum(words, functional.pad(same_pair, (0, 1)))
    last_two_words = torch.minimum(words[..., :1], _later(words, 2)[..., 2:3])  # 收货 地址, for 交货 地点
    return torch.cat(
        [
            *summed_up(same, is_first),
            *summed_up(characters, is_first),
            *summed_up(words, ends_first_word),
            *summed_up(learnt, is_first),
            same_pair.amax(-1, keepdim=True),
            last_two_words,
            *(_share_of_name(likeness, in_name) for likeness in (same, torch.maximum(same, characters), words.relu())),
        ],
        -1,
    )


def _later(values: Tensor, places: int) -> Tensor:
    """Each place gets the values of the one that lies so many before it."""
    return functional.pad(values, (0, 0, places, 0))[:, :-places]


def _share_of_name(likeness: Tensor, in_name: Tensor) -> Tensor:
    """How much of the name stands among the six characters that end at each place."""
    for places in 1, 2, 2:
        likeness = torch.maximum(likeness, _later(likeness, places))
    return likeness.sum(-1, keepdim=True) / in_name.sum(-1)[:, None, None]


def loss(scores: Tensor, values: Tensor, keys: Tensor) -> Tensor:
    """A passage holds one value or none, and any of its labelled ones is right.

    `values` has a start and an end for each, padded with empty ranges. `keys` marks the announcing words, or is -1.
    """
    starts, inside, ends, announces = scores.unbind(-1)
    inside = inside * INSIDE_WEIGHT
    totals = inside.cumsum(1)
    opening, closing = starts - totals + inside, ends + totals
    nothing = torch.zeros(len(scores), 1)
    of_all = torch.cat([opening.logcumsumexp(1) + closing, nothing], 1).logsumexp(1)
    is_value = values[..., 0] < values[..., 1]
    labelled = opening.gather(1, values[..., 0]) + closing.gather(1, (values[..., 1] - 1).clamp(min=0))
    of_right = torch.where(is_value.any(1), labelled.masked_fill(~is_value, -1e4).logsumexp(1), 0)
    of_keys = functional.binary_cross_entropy_with_logits(announces, keys.clamp(min=0), keys.ge(0).float())
    return (of_all - of_right).mean() + 10 * of_keys
