"""A pretrained transformer in the input layer's place. It reads the same character ids, a token for each."""

from typing import Any

import torch
from torch import Tensor, nn

from qiyao.errors import ModelError
from qiyao.news.systems import SEPARATOR
from qiyao.runtime.features import CHARACTER
from qiyao.runtime.folder import Manifest
from qiyao.training.config import Config


class Transformer(nn.Module):
    token_ids: Tensor

    def __init__(self, manifest: Manifest, config: Config) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        changes: dict[str, Any] = {"num_hidden_layers": config.transformer_layers} if config.transformer_layers else {}
        if not config.transformer_dropout:
            changes |= {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        try:
            self.model = AutoModel.from_pretrained(config.transformer, **changes).float()  # some are stored in halves
            tokenizer = AutoTokenizer.from_pretrained(config.transformer)
        except (OSError, ValueError) as error:
            raise ModelError(f"无法载入预训练模型 {config.transformer}：{error}") from error
        if config.frozen_layers:
            for module in self.model.embeddings, *self.model.encoder.layer[: config.frozen_layers]:
                module.requires_grad_(False)
        self.width: int = self.model.config.hidden_size
        self._opening = tokenizer.cls_token_id

        def token(character: str) -> int:
            ids = tokenizer.encode(character.lower(), add_special_tokens=False)
            return int(tokenizer.sep_token_id if character == SEPARATOR else ids[-1] if ids else tokenizer.unk_token_id)

        # The padding after a text reads as [SEP].
        ids = [tokenizer.sep_token_id, tokenizer.unk_token_id, *map(token, manifest.vocabulary.characters)]
        self.register_buffer("token_ids", torch.tensor(ids), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        tokens = self.token_ids[features[..., CHARACTER]]
        tokens = torch.cat([torch.full_like(tokens[:, :1], self._opening), tokens[:, 1:]], 1)
        vectors: Tensor = self.model.get_input_embeddings()(tokens)
        return vectors

    def encode(self, vectors: Tensor) -> Tensor:
        states: Tensor = self.model(inputs_embeds=vectors)[0]
        return states
