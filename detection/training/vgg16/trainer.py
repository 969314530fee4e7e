"""The training loop, for every form of the network."""

import math
import time
from collections.abc import Callable

import numpy as np
import torch

from detection.methods.networks.vgg16 import Network
from detection.training.runs import Run, State
from detection.training.vgg16.descent import Descent
from detection.training.vgg16.lessons import Lessons
from detection.training.vgg16.loss import Loss


def fit(
    network: Network, lessons: Lessons, run: Run, minutes: float, clock: Callable[[], float] = time.monotonic
) -> list[float]:
    """Train in place, and return each step's loss. The schedule is squeezed if `minutes` end before the steps."""
    device, steps = lessons.device, lessons.recipe.steps
    model = Loss(network).to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    descent = Descent(model, lessons.recipe)
    started = clock()
    losses: list[float] = []
    if kept := run.resume():
        descent.restore(kept)
        started, losses = started - float(kept["seconds"]), kept["losses"].tolist()

    def progress() -> float:
        return min(1, max(len(losses) / steps, (clock() - started) / 60 / minutes))

    def state() -> State:
        return descent.state() | {"seconds": np.array(clock() - started), "losses": np.array(losses)}

    while progress() < 1 or not losses:
        torch.manual_seed(hash((run.seed, len(losses))))  # so that a resumed run sees what an unbroken one would
        for batch in lessons.round():
            with mixed_precision(device):
                loss = model(batch)
            descent.step(loss, progress())
            losses.append(loss.item())
            if not math.isfinite(losses[-1]):
                raise FloatingPointError(f"the loss became {losses[-1]} at step {len(losses)}")
            run.report(progress(), f"step {len(losses)}, loss {np.mean(losses[-50:]):.3f}")
            if progress() >= 1:
                break
        run.keep(state)
    network.cpu().eval()
    return losses


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16, where the hardware has it."""
    on_cpu = torch.cpu.get_capabilities().get("avx512_bf16")
    native = torch.cuda.is_bf16_supported(including_emulation=False) if device.type == "cuda" else bool(on_cpu)
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
