import json
import os
import re
import subprocess
from pathlib import Path

from detection.synthetic import Site, render_site, to_jpeg


def test_the_example_in_the_docs_runs_as_written(server, tmp_path):
    server.create_account()
    form = {"action": "token", "csrfmiddlewaretoken": server.session.cookies["crackline_csrf"]}
    token = re.search(r"Token (\w{20,})", server.session.post(f"{server.url}/account/", form).text)[1]
    deck = render_site(Site("bridge_concrete", "transverse", 1, 800, 800, 0.1, 0.6), age=1, visit=0)
    (tmp_path / "deck.jpg").write_bytes(to_jpeg(deck.image))
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    example = re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1]

    environment = {"PATH": os.environ["PATH"], "TOKEN": token, "SERVER": server.url}
    ran = subprocess.run(["bash", "-e", "-c", example], cwd=tmp_path, env=environment, capture_output=True, timeout=120)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout)[0]["severity"] == "CS2"
