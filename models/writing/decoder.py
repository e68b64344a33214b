"""Our writer: a small transformer that attends to the stated findings and to every view."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import GPT2Config, GPT2LMHeadModel

from models.writing.prompts import END, PAD, RESERVED, START, Outline
from models.writing.writer import Step, Writer, word_loss

WIDTH, LAYERS, HEADS = 128, 2, 4
VIEW_DROPOUT = 0.3  # or it would tell the training cases apart by their films, and recite their reports


class Decoder(Writer):
    ranks_per_word = True

    def __init__(self, outline: Outline) -> None:
        super().__init__(outline)
        settings: dict[str, Any] = {
            "vocab_size": RESERVED + len(outline.words),
            "n_positions": outline.max_words + 2,
            "n_embd": WIDTH,
            "n_layer": LAYERS,
            "n_head": HEADS,
            "activation_function": "gelu",
            "add_cross_attention": True,
            "bos_token_id": START,
            "eos_token_id": END,
        }
        self.text = GPT2LMHeadModel(GPT2Config(**settings))
        self.condition = nn.Embedding(1 + len(outline.conditions), WIDTH)
        self.view = nn.Sequential(
            nn.Dropout(VIEW_DROPOUT), nn.Linear(outline.encoding_size, WIDTH), nn.Dropout1d(VIEW_DROPOUT)
        )

    def optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.parameters(), 2e-3, betas=(0.9, 0.98), weight_decay=0.1)

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        logits = self.text(batch["words"][:, :-1], use_cache=False, **self.memory(batch)).logits
        return word_loss(logits, batch["words"][:, 1:])

    def memory(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        states = [self.condition(batch["conditions"])]
        if batch["views"].numel():
            states.append(self.view((batch["views"] - self.mean) / self.std).float())
        return {
            "encoder_hidden_states": torch.cat(states, dim=1),
            "encoder_attention_mask": torch.cat([batch["conditions"] != PAD, batch["is_view"]], dim=1),
        }

    def stepper(self, batch: dict[str, Tensor]) -> Step:
        memory, cache = self.memory(batch), None

        def step(texts: Tensor, origin: Tensor) -> Tensor:
            nonlocal cache
            if cache is not None:  # a beam's rows share their prompt, so only their own words move
                cache.self_attention_cache.reorder_cache(origin)
            output = self.text(texts[:, -1:], cache=cache, use_cache=True, **memory)
            cache = output.cache
            return torch.log_softmax(output.logits[:, -1], dim=1)

        return step
