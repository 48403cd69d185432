"""Lattice-LSTM (Zhang and Yang 2018): each lexicon word has a cell, gated into the LSTM at its last character."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from qiyao.runtime.features import FIRST_ID, LONGEST_WORD, PAD
from qiyao.training.config import Config
from qiyao.training.networks.embedding import new_table


class LatticeLSTM(nn.Module):
    """Both directions advance in one loop, so every weight and state has an axis of two for them."""

    def __init__(self, width: int, words: int, config: Config) -> None:
        super().__init__()
        hidden = config.hidden_width

        def weights(*shape: int) -> nn.Parameter:
            return nn.Parameter(torch.empty(2, *shape).uniform_(-(hidden**-0.5), hidden**-0.5))

        self.vectors, self.dropout = new_table(FIRST_ID + words, config.word_width), nn.Dropout(config.dropout)
        # A character has four gates and its share of a word's link gate; a word has three.
        self.from_character, self.character_bias = weights(width, 5 * hidden), weights(1, 5 * hidden)
        self.from_word, self.word_bias = weights(config.word_width, 3 * hidden), weights(1, 3 * hidden)
        self.from_state, self.link = weights(hidden, 7 * hidden), weights(hidden, hidden)

    def forward(self, vectors: Tensor, words: Tensor) -> Tensor:
        """`words` holds the word of each length that starts at each position. Those of one character have no cell."""
        padded = functional.pad(words, (0, 0, LONGEST_WORD, 0))
        ending = torch.stack([padded[:, LONGEST_WORD - back : -back, back] for back in range(1, LONGEST_WORD)], -1)
        # Position, direction, window, and so on.
        words = torch.stack([ending, words[..., 1:].flip(1)]).permute(2, 0, 1, 3)
        vectors = torch.stack([vectors, vectors.flip(1)]).permute(2, 0, 1, 3)
        characters = torch.einsum("pdwi,dio->pdwo", vectors, self.from_character) + self.character_bias
        word_gates = torch.einsum("pdwli,dio->pdwlo", self.dropout(self.vectors(words)), self.from_word)
        steps: list[Any] = [characters, word_gates + self.word_bias.unsqueeze(1), (words != PAD).unsqueeze(-1).float()]
        if torch.onnx.is_in_onnx_export():  # a traced loop would be unrolled to the example's length
            scan: Any = torch.jit.script(_scan)
        else:  # the gradient of indexing a tensor at each step would take quadratic time
            scan, steps = _scan, [step.unbind() for step in steps]
        states = scan(*steps, self.from_state, self.link)
        return torch.cat([states[:, 0], states[:, 1].flip(0)], -1).transpose(0, 1)


def _scan(characters: Tensor, words: Tensor, present: Tensor, from_state: Tensor, link: Tensor) -> Tensor:
    hidden = link.shape[1]
    own, cell = torch.zeros_like(characters[0][:, :, : 4 * hidden]), torch.zeros_like(characters[0][:, :, :hidden])
    # What the last three characters hand to the words that begin at them, the nearest first.
    begun_gates, begun_cells = torch.zeros_like(words[0]), torch.zeros_like(words[0][:, :, :, :hidden])
    states: list[Tensor] = []
    for position in range(len(characters)):
        gates, linking = torch.split(characters[position], [4 * hidden, hidden], 2)
        gates, fresh = torch.split(gates + own, [3 * hidden, hidden], 2)
        write, forget, show = gates.sigmoid().chunk(3, 2)
        word_write, word_forget, word_fresh = (words[position] + begun_gates).chunk(3, 3)
        word_cells = word_forget.sigmoid() * begun_cells + word_write.sigmoid() * word_fresh.tanh()
        links = (word_cells.flatten(1, 2) @ link).reshape_as(word_cells) + linking.unsqueeze(2)
        shares, own_share, fresh = links.sigmoid().exp() * present[position], write.exp(), fresh.tanh()
        merged = ((shares * word_cells).sum(2) + own_share * fresh) / (shares.sum(2) + own_share)
        cell = torch.where(present[position].sum(2) > 0, merged, forget * cell + write * fresh)
        state = show * cell.tanh()
        own, for_words = torch.split(state @ from_state, [4 * hidden, 3 * hidden], 2)
        begun_gates = torch.cat([for_words.unsqueeze(2), begun_gates[:, :, :-1]], 2)
        begun_cells = torch.cat([cell.unsqueeze(2), begun_cells[:, :, :-1]], 2)
        states.append(state)
    return torch.stack(states)
