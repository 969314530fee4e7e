import numpy as np
import pytest
import torch

from detection import methods
from detection.methods.cuda import device_name
from detection.methods.networks.batches import Batches
from detection.methods.tiling import stream_tiles
from detection.synthetic import Line, draw_cracks, meander, straight, surface

CUDA = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))


class Cramped(torch.nn.Module):
    """Answers with the red channel, and has memory for `most` tiles."""

    def __init__(self, most):
        super().__init__()
        self.most, self.asked = most, []

    def forward(self, image):
        self.asked.append(len(image))
        if len(image) > self.most:
            raise torch.OutOfMemoryError("out of memory")
        return image[:, :1]


def through(batches, shape=(160, 112)):
    """Whether a photo's red channel comes back whole."""
    image = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    return np.array_equal(stream_tiles(image, batches, tile_px=32, margin_px=0, stride_px=16), image[..., 0])


@pytest.mark.parametrize("device", ["cpu:0", CUDA])
@pytest.mark.parametrize("name", ["segmenter", "vgg16"])
def test_torch_answers_as_onnx_runtime_does(name, device):
    image = surface("concrete", 250, 333)
    draw_cracks(image, [Line.of(meander(np.random.default_rng(1), *straight((160, 120), 35, 280), leg_px=12), 4)])
    method = methods.load(name, threads=1)
    expected, found = method.probability(image), methods.load(name, threads=1, device=device).probability(image)
    assert (found.shape, found.dtype) == (expected.shape, np.uint8)
    assert np.abs(found.astype(int) - expected).mean() < 1.5
    assert ((found >= method.low) ^ (expected >= method.low)).sum() < 0.1 * (expected >= method.low).sum()


def test_tiles_of_one_shape_go_in_batches():
    network = Cramped(100)
    assert through(Batches(network, "cpu", torch.clone))
    assert network.asked == [5, 8, 7]


def test_the_batch_is_halved_until_it_fits_and_stays_so():
    network = Cramped(3)
    batches = Batches(network, "cpu", torch.clone)
    assert through(batches, (96, 96))
    assert network.asked == [8, 4, 2, 2, 2, 2, 1]
    network.asked.clear()
    assert through(batches)
    assert max(network.asked) == 2


def test_one_tile_that_does_not_fit_is_an_error_and_the_next_photo_still_runs():
    network = Cramped(0)
    batches = Batches(network, "cpu", torch.clone)
    with pytest.raises(torch.OutOfMemoryError):
        through(batches)
    assert network.asked == [5, 2, 1]
    network.most = 1
    assert through(batches)


def test_a_gpu_is_named_only_where_there_is_one():
    assert (device_name() is not None) == torch.cuda.is_available()
