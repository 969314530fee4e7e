from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from benchmarks.server import wait_for
from detection.synthetic import Site, render_site, to_jpeg


def test_the_scheduler_starts_a_timed_run_and_answers_a_new_model_without_deterioration(server):
    def ended(count):
        runs = server.api("GET", "reanalyses/")["results"]
        return runs[0] if len(runs) == count and runs[0]["state"] == "done" else None

    server.create_account()
    server.api("PATCH", "networks/1/", json={"second_opinion": False, "method": "ga-nn"})
    road = server.api("POST", "assets/", json={"network": 1, "kind": "road", "name": "A", "length_m": 90, "width_m": 7})
    for year in 2023, 2024:
        survey = server.api("POST", "surveys/", json={"asset": road["id"], "date": f"{year}-05-01"})["id"]
        image = render_site(Site("road_asphalt", "longitudinal", 3, 400, 500, 2, 10), age=1, visit=year).image
        server.results(photo := server.upload("a.jpg", to_jpeg(image), survey=survey, mm_per_px=2))

    soon = datetime.now(ZoneInfo("Asia/Kathmandu")) + timedelta(seconds=3)
    when = {"repeat": "daily", "first_on": f"{soon:%F}", "at": f"{soon:%T}", "time_zone": "Asia/Kathmandu"}
    server.api("POST", "schedules/", json={"network": 1, "name": "Daily", "methods": ["svm"], **when})
    run = wait_for(lambda: ended(1))
    assert (run["name"], run["done"], run["adopted"]) == ("Daily", 2, 0)

    server.api("PATCH", "networks/1/", json={"method": "segmenter"})
    run = wait_for(lambda: ended(2))
    assert (run["name"], run["done"], run["adopted"]) == ("After a new model", 2, 2)
    (comparison,) = server.api("GET", "comparisons/")["results"]
    assert (comparison["photo"], comparison["outcome"], comparison["growing"]) == (photo, "compared", 0)
