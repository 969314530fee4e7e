"""Time the phone page's list of assets in a large network.

python -m benchmarks.field_nearby
"""

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.server import Server

FILL = """
import random
from datetime import date
from inspection.models import Asset
random.seed(0)
places = ({"type": "Point", "coordinates": [random.uniform(5, 15), random.uniform(47, 55)]} for _ in range(50_000))
same = {"network_id": 1, "kind": "bridge", "length_m": 30, "width_m": 9, "interval_months": 24, "standard": "aashto"}
same |= {"material": "concrete", "ranked_on": date.today()}
Asset.objects.bulk_create([Asset(name=f"Bridge {n}", geometry=place, **same) for n, place in enumerate(places)])
"""
HERE = "longitude=10&latitude=50"


def milliseconds(server: Server, query: str) -> float:
    started = time.perf_counter()
    assert server.session.get(f"{server.url}/networks/1/field/assets.json?{query}").json()["assets"]
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), workers=1) as server:
        server.create_account()
        server.command("shell", "-c", FILL).check_returncode()
        print(f"50,000 assets, nearest first, the first time: {milliseconds(server, HERE):.0f} ms")
        for name, query in {"nearest first": HERE, "a search": f"{HERE}&q=ge+12", "by name": ""}.items():
            print(f"{name}: {statistics.median(milliseconds(server, query) for _ in range(9)):.0f} ms")


if __name__ == "__main__":
    main()
