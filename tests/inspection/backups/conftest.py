import shutil

import pytest
from django.core.management import call_command

from inspection.jobs import runner


@pytest.fixture(autouse=True)
def own_folders(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT, settings.STANDARDS_DIR = tmp_path / "files", tmp_path / "standards"


@pytest.fixture
def wipe(settings):
    def wipe():
        call_command("flush", interactive=False, verbosity=0)
        for folder in settings.MEDIA_ROOT, settings.STANDARDS_DIR:
            shutil.rmtree(folder, ignore_errors=True)

    return wipe


@pytest.fixture
def analysed(make):
    """A photo with all its files."""
    photo = make.upload(make.survey(), content=make.jpeg((1100, 40))).photo
    runner.work("cpu")
    return photo
