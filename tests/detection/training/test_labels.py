import numpy as np

from detection.training.segmenter.labels import Drawing, Label, label


def band(width_px):
    mask = np.zeros((80, 80), bool)
    mask[40 - width_px // 2 : 41 + width_px // 2] = True
    return mask


def crack_width_px(labels):
    return (labels[:, 40] >= Label.CRACK).sum()


def test_a_hairline_is_widened_to_three_pixels():
    assert crack_width_px(label(band(1), Drawing())) == 3


def test_a_mask_drawn_too_wide_is_narrowed_and_its_rest_is_not_called_sound():
    labels = label(band(21), Drawing(true_share=0.5))
    assert crack_width_px(labels) == 11
    assert (labels[band(21)] >= Label.FRINGE).all()


def test_exact_masks_are_kept():
    assert np.array_equal(label(band(1), Drawing(exact=True)) >= Label.CRACK, band(1))


def test_only_pixels_well_clear_of_a_crack_are_certainly_sound():
    labels = label(band(3), Drawing(Label.SOUND))
    assert labels[0, 40] == Label.SOUND
    assert labels[46, 40] == Label.UNMARKED
