"""A local chat model, as a teacher."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from domain.errors import CoxaError
from models.backbone import language_model_folder
from models.networks import best_device
from models.summaries.generating import MAX_NEW_TOKENS

BATCH = 8


def answers(name: str, questions: Sequence[str]) -> Iterator[str]:
    folder = language_model_folder(name)
    tokenizer: Any = AutoTokenizer.from_pretrained(folder, padding_side="left")
    if not tokenizer.chat_template:
        raise CoxaError(f"{name} is no chat model: its tokenizer has no chat template.")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    device = best_device()
    model: Any = AutoModelForCausalLM.from_pretrained(
        folder, dtype=torch.float32 if device.type == "cpu" else "auto"
    )
    model.to(device)
    for start in range(0, len(questions), BATCH):
        chats = [[{"role": "user", "content": each}] for each in questions[start : start + BATCH]]
        batch = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt"
        ).to(device)
        written = model.generate(**batch, max_new_tokens=MAX_NEW_TOKENS, do_sample=False)
        yield from tokenizer.batch_decode(written[:, batch["input_ids"].shape[1] :], skip_special_tokens=True)
