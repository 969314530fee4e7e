"""One whole training: photos in, an ONNX file and its float weights out."""

from dataclasses import replace
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file

from detection.methods.networks.segmenter import ENCODER_REPOSITORY, Network
from detection.training.runs import Run
from detection.training.segmenter import trainer
from detection.training.segmenter.export import export
from detection.training.segmenter.recipes import Recipe
from detection.training.segmenter.samples import open_atlas


def follow(recipe: Recipe, data: Path, run: Run, *, start_from: Path | None) -> None:
    """With nothing to start from, the encoder is the pretrained one from the Hugging Face hub."""
    torch.manual_seed(run.seed)
    network = Network()
    if start_from:
        network.load_state_dict(load_file(start_from))
    else:
        network.encoder.load_pretrained(Path(hf_hub_download(ENCODER_REPOSITORY, "model.safetensors")))
    run.report(0, "rendering surfaces")
    with open_atlas(recipe, data, device=torch.device(run.device), seed=run.seed) as (atlas, refresh):
        network = trainer.train(network, atlas, recipe, run, refresh)
        typical, _, _ = trainer.draw_batch(atlas, replace(recipe, batch=2 * recipe.batch))
    floats = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    save_file(floats, run.out.with_suffix(".safetensors"))
    export(network, typical.cpu(), run.out)
