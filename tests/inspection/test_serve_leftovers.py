from unittest import mock

import pytest
from django.core.management import CommandError, call_command


def test_serve_clears_what_a_kill_left_of_uploads_and_downloads(db, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    (tmp_path / "scratch").mkdir()
    for name in "scratch/cracks.gpkg", "photo.upload":
        (tmp_path / name).touch()
    with (
        mock.patch("inspection.jobs.processes.stop_as_on_ctrl_c"),
        mock.patch("waitress.create_server", side_effect=OSError("the port is taken")),
        pytest.raises(CommandError, match="Cannot listen"),
    ):
        call_command("serve")
    assert not list(tmp_path.iterdir())
