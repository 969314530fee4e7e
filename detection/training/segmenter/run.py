"""One whole retraining: photos in, an ONNX file out."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file

from detection.methods.networks.segmenter import ENCODER_REPOSITORY, Network
from detection.training.segmenter.export import export
from detection.training.segmenter.recipes import Recipe
from detection.training.segmenter.samples import open_atlas
from detection.training.segmenter.trainer import draw_batch, train


def retrain(
    recipe: Recipe,
    data: Path,
    out: Path,
    *,
    minutes: float = math.inf,
    seed: int = 0,
    device: str | None = None,
    encoder: Path | None = None,
    start_from: Path | None = None,
    report: Callable[[str], None] = print,
) -> None:
    torch.manual_seed(seed)
    where = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    out.parent.mkdir(parents=True, exist_ok=True)
    report(f"reading photos from {data} and rendering surfaces")
    with open_atlas(recipe, data, device=where, seed=seed) as (atlas, refresh):
        network = Network()
        if start_from:
            network.load_state_dict(load_file(start_from))
        else:
            network.encoder.load_pretrained(encoder or Path(hf_hub_download(ENCODER_REPOSITORY, "model.safetensors")))
        report(f"training on {where}")
        network = train(network, atlas, recipe, minutes=minutes, between_steps=refresh, report=report)
        typical, _, _ = draw_batch(atlas, replace(recipe, batch=2 * recipe.batch))
    floats = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    save_file(floats, out.with_suffix(".safetensors"))
    export(network, typical.cpu(), out)
    report(f"wrote {out}")
