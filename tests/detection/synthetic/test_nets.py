import numpy as np
import pytest
from scipy import ndimage

from detection.synthetic import Line, alligator_net, block_net, draw_cracks, surface
from detection.synthetic.nets import join_through

BOX = (50, 50, 850, 850)


@pytest.mark.parametrize(("net", "piece_px"), [(alligator_net, 70), (block_net, 200)])
def test_a_net_closes_pieces_of_the_stated_size(net, piece_px):
    ways = net(np.random.default_rng(0), BOX, piece_px)
    mask = draw_cracks(surface("plain", 900, 900), [Line.of(way, 1.5) for way in ways])
    labels, _ = ndimage.label(mask == 0)
    areas = np.delete(np.bincount(labels.ravel()), [0, labels[0, 0]])
    areas = areas[areas > 20]
    assert len(areas) >= 0.6 * (800 / piece_px) ** 2
    assert np.sqrt(areas.mean()) == pytest.approx(piece_px, rel=0.07)


def test_a_way_through_a_net_is_made_of_its_edges():
    ways = alligator_net(np.random.default_rng(0), BOX, 70)
    joined = join_through(ways, (450, 50), (450, 850))
    assert np.ptp(joined[0][:, 1]) > 700
    assert sum(Line.of(way, 1).length_px for way in joined) == pytest.approx(
        sum(Line.of(way, 1).length_px for way in ways)
    )
