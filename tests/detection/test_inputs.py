from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from detection.inputs import gather, output_stems


def make(root: Path, *names: str) -> None:
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def test_a_folder_is_searched_without_its_hidden_files_sidecars_and_outputs(tmp_path):
    make(tmp_path, "a.jpg", "span/b.HEIC", "no_suffix", "clip.mp4")
    make(tmp_path, ".DS_Store", "._a.jpg", ".git/x.png", "__MACOSX/a.jpg", "a.xmp", "Thumbs.db", "out/c.png")
    make(tmp_path, "a.json", "a.mask.png", "a.overlay.jpg")
    photos, refused = gather([tmp_path], out=tmp_path / "out")
    assert {photo.name for photo in photos} == {"a.jpg", "b.HEIC", "no_suffix", "clip.mp4"}
    assert refused == []


def test_a_photo_named_like_a_sidecar_is_still_a_photo(tmp_path):
    (tmp_path / "photo.txt").write_bytes(b"\xff\xd8\xff\xe0")
    assert gather([tmp_path], out=tmp_path)[0] == [tmp_path / "photo.txt"]


def test_a_named_file_is_always_tried_but_only_once(tmp_path):
    make(tmp_path, "a.jpg", "notes.txt")
    photos, _ = gather([tmp_path / "notes.txt", tmp_path / "a.jpg", tmp_path], out=tmp_path / "out")
    assert [photo.name for photo in photos] == ["notes.txt", "a.jpg"]


def test_a_folder_without_photos_is_reported(tmp_path):
    assert gather([tmp_path], out=tmp_path / "out") == ([], [(tmp_path, "This folder holds no photos.")])


def test_no_output_overwrites_an_input(tmp_path):
    photos = [tmp_path / "a.jpg", tmp_path / "a.mask.png"]
    assert list(output_stems(photos, out=tmp_path).values()) == ["a-2", "a.mask"]
    assert list(output_stems(photos, out=tmp_path / "out").values()) == ["a", "a.mask"]


@settings(deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["a", "A", "a-2", "a-3", "a-2-2", "b", "x" * 250, "x" * 251])))
def test_stems_never_clash_and_the_first_of_each_keeps_its_own(names):
    photos = [Path(str(index), f"{name}.jpg") for index, name in enumerate(names)]
    stems = output_stems(photos, out=Path("out"))
    assert len({stem.lower() for stem in stems.values()}) == len(photos)
    assert all(len(f"{stem}.overlay.jpg") <= 255 for stem in stems.values())
    for index, photo in enumerate(photos):
        if len(photo.stem) < 10 and photo.stem.lower() not in map(str.lower, names[:index]):
            assert stems[photo] == photo.stem
