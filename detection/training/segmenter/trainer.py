"""The training loop, on a CPU or a CUDA device."""

import copy
import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor

from detection.methods.networks.segmenter import Network
from detection.training.runs import Run, State, rate_share
from detection.training.segmenter.atlas import Atlas
from detection.training.segmenter.augment import exaggerate, rephotograph, splice, superimpose
from detection.training.segmenter.loss import Loss
from detection.training.segmenter.recipes import Recipe

_WARM_UP = 0.03  # of the whole run
_AVERAGED = 0.05  # the result is a running mean of the weights over about this much of the run
_REPORT_EVERY = 10  # steps


def draw_batch(atlas: Atlas, recipe: Recipe) -> tuple[Tensor, Tensor, Tensor]:
    """Return augmented RGB crops from 0 to 255, with their crack cover and labels."""
    image, cover, labels = atlas.crops(
        recipe.batch, side_px=recipe.side_px, zoom=recipe.zoom, revisited=recipe.revisited
    )
    crops = superimpose(exaggerate(image, labels), cover, labels, chance=recipe.superimposed)
    image, cover, labels = splice(*crops, chance=recipe.spliced)
    return rephotograph(image, strength=recipe.augmentation) * 255, cover, labels


def train(network: Network, atlas: Atlas, recipe: Recipe, run: Run, between_steps: Callable[[], None]) -> Network:
    """Return the averaged network, on the CPU. The schedule is squeezed if the minutes run out before the steps do."""
    learner = _Learner(network, atlas, recipe)
    step = _as_cuda_graph(learner.step) if atlas.device.type == "cuda" else learner.step
    progress, done = 0.0, 0
    if kept := run.resume():
        progress, done = float(kept.pop("progress")), int(kept.pop("done"))
        learner.restore(kept)
    started, spent = time.monotonic(), progress
    while progress < 1:
        learner.set_schedule(progress, done)
        step()
        between_steps()
        done += 1
        progress = max(done / recipe.steps, spent + (time.monotonic() - started) / 60 / run.minutes)
        if done % _REPORT_EVERY == 0 or progress >= 1:
            if not math.isfinite(loss := learner.recent_loss.item()):
                raise FloatingPointError(f"the loss became {loss} by step {done}")
            run.report(min(progress, 1), f"step {done}, loss {loss:.3f}")
        run.keep(partial(learner.state, progress=progress, done=done))
    return learner.average.cpu().eval()


class _Learner:
    def __init__(self, network: Network, atlas: Atlas, recipe: Recipe) -> None:
        self.atlas, self.recipe = atlas, recipe
        device = atlas.device
        self.cuda = device.type == "cuda"
        self.half = self.cuda or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self.network = network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self.average = copy.deepcopy(self.network)
        self.loss = Loss(line_weight=recipe.line_weight, alarm_weight=recipe.alarm_weight).to(device)
        # What changes from step to step lives in tensors, which a CUDA graph reads afresh.
        self.recent_loss = torch.ones((), device=device)
        self.averaging = torch.ones((), device=device)
        groups = [
            {
                "params": [
                    weights
                    for name, weights in network.named_parameters()
                    if name.startswith("encoder") == pretrained and (weights.ndim > 1) == decays
                ],
                "lr": torch.zeros((), device=device),
                "peak": recipe.learning_rate * (recipe.encoder_rate if pretrained else 1),
                "weight_decay": recipe.weight_decay * decays,
            }
            for pretrained in (True, False)
            for decays in (True, False)
        ]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=self.cuda, capturable=self.cuda)

    def _tensors(self) -> list[Tensor]:
        moments = [tensor for state in self.optimiser.state.values() for tensor in state.values()]
        return [*_weights(self.network), *_weights(self.average), *moments]

    def state(self, **counters: float) -> State:
        arrays = {str(index): tensor.cpu().numpy() for index, tensor in enumerate(self._tensors())}
        return arrays | {name: np.array(value) for name, value in counters.items()}

    def restore(self, arrays: State) -> None:
        """In place, since a CUDA graph holds on to the tensors."""
        self.step()  # at a learning rate of zero: the optimiser makes its tensors
        for index, tensor in enumerate(self._tensors()):
            tensor.copy_(torch.from_numpy(arrays[str(index)]))

    def set_schedule(self, progress: float, done: int) -> None:
        share = rate_share(progress, warm_up=_WARM_UP)
        for group in self.optimiser.param_groups:
            group["lr"].fill_(group["peak"] * share)
        self.averaging.fill_(1 / (1 + _AVERAGED * done))

    def step(self) -> None:
        image, cover, labels = draw_batch(self.atlas, self.recipe)
        with torch.autocast(image.device.type, torch.bfloat16, enabled=self.half, cache_enabled=False):
            logits = self.network(image.contiguous(memory_format=torch.channels_last))
        loss = self.loss(logits.float(), cover, labels)
        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        self.optimiser.step()
        with torch.no_grad():
            self.atlas.note_alarms(logits.float(), labels)
            self.recent_loss.lerp_(loss, 0.02)
            means = _weights(self.average)
            changes = torch._foreach_sub(_weights(self.network), means)
            torch._foreach_mul_(changes, self.averaging)
            torch._foreach_add_(means, changes)


def _weights(network: Network) -> list[Tensor]:
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]


def _as_cuda_graph(step: Callable[[], None]) -> Callable[[], None]:
    """Record a step once and replay it: the network is so small that launching its kernels outlasts running them."""
    torch.backends.cudnn.benchmark = True
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):  # at a learning rate of zero
            step()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return graph.replay
