"""Imitates other light and other cameras, on batches of (n, 3, h, w) RGB from 0 to 1.

Nothing here waits for the device or branches on data, so a training step can be replayed as one CUDA graph.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from detection.training.segmenter.labels import Label


def superimpose(image: Tensor, cover: Tensor, labels: Tensor, *, chance: float) -> tuple[Tensor, Tensor, Tensor]:
    """Print some crops faintly over their neighbours: real cracks on other surfaces, among other clutter."""
    chosen = _happens(image, chance)
    under, under_cover, under_labels = image.roll(1, 0), cover.roll(1, 0), labels.roll(1, 0)
    # The busier of the two is faded more, or it would bury the other's cracks.
    busy = _roughness(image)
    balance = (busy.roll(1, 0) / busy).sqrt().clamp(0.5, 2)
    upper = (_uniform(image, 0.45, 0.9) * balance).clamp(max=1)
    lower = (_uniform(image, 0.55, 1.0) / balance).clamp(max=1)
    mixed = _tone(under) * ((image + 0.02) / _tone(image)) ** upper * ((under + 0.02) / _tone(under)) ** lower
    either = torch.maximum(labels, under_labels)
    unknown = (torch.minimum(labels, under_labels) == Label.UNKNOWN) & (either < Label.CRACK)
    return (
        torch.where(chosen, mixed.clamp(0, 1), image),
        torch.where(chosen, torch.maximum(cover, under_cover), cover),
        torch.where(chosen, either * ~unknown, labels),
    )


def exaggerate(image: Tensor, labels: Tensor) -> Tensor:
    """Make rougher and stranger surfaces of the crops that are sound all over: more contrast, or a negative."""
    sound = (labels == Label.SOUND).flatten(1).all(1)[:, None, None, None]
    tone = _tone(image)
    gain = _log_uniform(image, 1, 2.6) * (1 - 2 * _happens(image, 0.45).float())
    return torch.where(sound & _happens(image, 0.3), (tone + (image - tone) * gain).clamp(0, 1), image)


def splice(image: Tensor, cover: Tensor, labels: Tensor, *, chance: float) -> tuple[Tensor, Tensor, Tensor]:
    """Lay a band of the next crop over some, with a worn edge and a shadow: a kerb, a girder, another pour."""
    side = image.shape[-1]
    along = torch.arange(side, device=image.device) - side / 2
    angle = _uniform(image, 0, 2 * math.pi)
    across = along * angle.cos() + along[:, None] * angle.sin() + _uniform(image, -0.35, 0.35) * side
    across = across + _uniform(image, 0, 1) ** 2 * 1.6 * _smooth_noise(image, 40)
    depth = torch.minimum(across, _log_uniform(image, 20, 3 * side) - across)
    chosen = _happens(image, chance)
    alpha = torch.sigmoid(depth * _log_uniform(image, 0.8, 4)) * chosen
    reach = _log_uniform(image, 1, 16) * (1 + _uniform(image, 0, 0.45) * _smooth_noise(image, 16)).clamp(min=0.2)
    gap = torch.sigmoid((reach + depth) * _log_uniform(image, 0.4, 3)) * chosen
    under = image * (1 - gap * _uniform(image, -0.15, 0.9).clamp(min=0))
    over = image.roll(2, 0) * _log_uniform(image, 0.5, 1.4)
    labels = torch.where(alpha > 0.5, labels.roll(2, 0), labels)
    hidden = (gap > 0.5) & (alpha <= 0.5)
    return (
        under.lerp(over, alpha).clamp(0, 1),
        torch.where(alpha > 0.5, cover.roll(2, 0), cover) * ~hidden,
        labels.masked_fill(hidden, Label.SOUND),
    )


def rephotograph(image: Tensor, *, strength: float) -> Tensor:
    """Change light, focus, noise and compression. `strength` scales how often each happens."""
    image = _shade(image, 0.25 * strength)
    image = torch.where(_happens(image, 0.85 * strength), _expose(image), image)
    image = _refocus(image, strength)
    grain = 0.04 * _uniform(image, 0, 1) ** 2 * _happens(image, 0.4 * strength)
    image = (image + grain * (torch.randn_like(image[:, :1]) + 0.4 * torch.randn_like(image))).clamp(0, 1)
    image = torch.where(_happens(image, 0.4 * strength), _compress(image), image)
    return (image.clamp(0, 1) * 255).round() / 255


def _shade(image: Tensor, chance: float) -> Tensor:
    """Dappled shadows, as of trees, bluer than the sunlight."""
    field = _smooth_noise(image, 4) + _uniform(image, 0, 0.8) * _smooth_noise(image, 14)
    field = field + _uniform(image, 0, 0.25) * _smooth_noise(image, 48)
    shadow = torch.sigmoid((field + _uniform(image, -0.7, 0.7)) * _log_uniform(image, 3, 40))
    blue = 1 - _uniform(image, 0, 0.1) * torch.arange(3, device=image.device)[:, None, None]
    return image * (1 - shadow * blue * _uniform(image, 0.2, 0.75) * _happens(image, chance))


def _expose(image: Tensor) -> Tensor:
    grey = image.mean(1, keepdim=True)
    image = grey + (image - grey) * _uniform(image, -0.2, 1.6).clamp(min=0)
    tone = _tone(image)
    image = (tone + (image - tone) * _log_uniform(image, 0.45, 1.45)).clamp(0, 1) ** _log_uniform(image, 0.7, 1.4)
    cast = 1 + 0.06 * torch.randn_like(tone)
    return (image * cast * _log_uniform(image, 0.6, 1.35) * (1 + 0.08 * _smooth_noise(image, 3))).clamp(0, 1)


def _refocus(image: Tensor, strength: float) -> Tensor:
    count, channels, height, width = image.shape
    blurred = image.reshape(1, count * channels, height, width)
    offsets = torch.arange(-4, 5, device=image.device)
    sigma = _log_uniform(image, 0.5, 1.6)
    for shape in (1, 9), (9, 1):
        kernel = torch.exp(-0.5 * (offsets / (sigma * _log_uniform(image, 0.75, 1.3))) ** 2)
        kernel = (kernel / kernel.sum(-1, keepdim=True)).expand(-1, channels, -1, -1).reshape(-1, 1, *shape)
        padded = functional.pad(blurred, (shape[1] // 2,) * 2 + (shape[0] // 2,) * 2, mode="replicate")
        blurred = functional.conv2d(padded, kernel, groups=count * channels)
    draw = _uniform(image, 0, 1)
    amount = torch.where(draw < 0.3 * strength, 1, -_uniform(image, 0.3, 1.5) * (draw > 1 - 0.2 * strength))
    return image.lerp(blurred.view(image.shape), amount)


def _compress(image: Tensor) -> Tensor:
    """JPEG in outline: brightness is quantised in 8 x 8 cosine blocks, and colour is kept coarsely."""
    count, _, height, width = image.shape
    grey = image.mean(1, keepdim=True)
    colour = functional.interpolate(functional.avg_pool2d(image - grey, 4), scale_factor=4.0, mode="bilinear")
    order = torch.arange(8, device=image.device)
    basis = torch.cos((order + 0.5) * order[:, None] * math.pi / 8)
    basis = basis / basis.norm(dim=1, keepdim=True)
    blocks = grey.reshape(count, height // 8, 8, width // 8, 8).transpose(2, 3).reshape(count, 1, -1, 64)
    cosines = (basis[:, None, :, None] * basis[None, :, None, :]).reshape(64, 64)
    steps = (10 + (order + order[:, None]).flatten() ** 1.8).clamp(max=105) / 255 * _log_uniform(image, 0.2, 1.1)
    blocks = ((blocks @ cosines.T / steps).round() * steps) @ cosines
    return blocks.view(count, height // 8, width // 8, 8, 8).transpose(2, 3).reshape(grey.shape) + colour


def _tone(image: Tensor) -> Tensor:
    return image.mean((2, 3), keepdim=True) + 0.02


def _roughness(image: Tensor) -> Tensor:
    green = image[:, 1:2]
    return (green[..., 2:] - green[..., :-2]).abs().mean((2, 3), keepdim=True) / _tone(green) + 0.01


def _smooth_noise(image: Tensor, cells: int) -> Tensor:
    noise = torch.randn(len(image), 1, cells, cells, device=image.device)
    # Bicubic resizing runs the batch in a loop on CUDA, so it only takes the first, small step.
    noise = functional.interpolate(noise, size=(64, 64), mode="bicubic")
    return functional.interpolate(noise, size=image.shape[2:], mode="bilinear")


def _uniform(image: Tensor, low: float, high: float) -> Tensor:
    return low + (high - low) * torch.rand(len(image), 1, 1, 1, device=image.device)


def _log_uniform(image: Tensor, low: float, high: float) -> Tensor:
    return _uniform(image, math.log(low), math.log(high)).exp()


def _happens(image: Tensor, chance: float) -> Tensor:
    return _uniform(image, 0, 1) < chance
