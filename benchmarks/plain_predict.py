"""The baseline for `coxa predict FILE...`: a plain loop in fp32 PyTorch, on the same decoding and weights."""

import json
import sys
from pathlib import Path

import torch

from core.imaging import read_radiograph
from models.backbone import Backbone
from models.features import to_input
from models.networks import Encoder, Head

if __name__ == "__main__":
    starter = Path(__file__).parents[1] / "models" / "shipped" / "starter"
    backbone = Backbone(**json.loads((starter / "model.json").read_text())["backbone"])
    encoder, head = Encoder(backbone.folder()), Head.from_weights((starter / "head.safetensors").read_bytes())
    with torch.inference_mode():
        for path in sys.argv[1:]:
            picture = read_radiograph(Path(path)).film.fitted(backbone.input_side)
            print(path, float(head(encoder(torch.from_numpy(to_input(picture))))[0].sigmoid()))
