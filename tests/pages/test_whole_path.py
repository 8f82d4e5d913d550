"""From a researcher's file to exported labels, in the browser alone."""

import csv
import io
import re

from playwright.sync_api import expect

from annotator.core import codings
from annotator.core.study import Study
from annotator.model.training.ranking import Ranking
from annotator.model.training.status import status
from tests.support.harness import open_page, settle, wait_until
from tests.support.steps import caught_up, click, code_by, downloaded, fill, invite, upload

PLACES = ["harbour", "school", "clinic", "bridge", "library", "market", "station", "museum", "park", "court"]
OPINIONS = ["Delighted with the", "Furious about the", "Thanks for the", "Shame on the", "No idea about the"]
POSTS = {
    f"{n:04}": f"{OPINIONS[n % 5]} {PLACES[n // 5 % 10]} in ward {n // 50}" + ' "=1+1", señor' * (n % 7 == 0)
    for n in range(300)
}


def key_for(text):
    return "1" if text.startswith(("Delighted", "Thanks")) else "2"


def test_upload_codebook_invite_code_agree_download(server, visitor, tmp_path):
    table = io.StringIO()
    csv.writer(table).writerows([("post_id", "message"), *POSTS.items()])
    lead, elsewhere = visitor(server.owner_link()), []
    lead.on("request", lambda r: r.url.startswith((server.url, "data:", "blob:")) or elsewhere.append(r.url))
    upload(lead, {"posts.csv": table.getvalue()}, "Create the study")
    fill(lead, {"Categories, one a line": "praise\nblame"})
    click(lead, "Save and start coding")
    expect(lead.get_by_test_id("item-text")).to_be_visible()
    study = Study.open(tmp_path / "posts.db")
    wait_until(lambda: status(study).labels == 0)
    first_ranking = list(Ranking(study).items())

    ann, bo = (visitor(invite(lead, name, role)) for name, role in (("Ann", "Expert"), ("Bo", "Non-expert")))
    pressed = {"Ann": code_by(ann, 40, key_for)}
    wait_until(lambda: status(study).labels == 40)
    ranking = list(Ranking(study).items())
    assert ranking[:10] != [item for item in first_ranking if item in ranking][:10]
    pressed["Bo"] = code_by(bo, 40, lambda text: "1" if "clinic" in text else key_for(text))
    assert set(codings.history(study).query("coder == 'Bo'")["draw"]) == {"random", "active"}
    assert pressed["Ann"].keys() & pressed["Bo"].keys()

    caught_up(study)
    open_page(lead, "Overview")
    expect(lead.get_by_test_id("stMetric").filter(has_text="All coders")).to_contain_text(
        re.compile(r"\d\.\d{3}")
    )
    expect(lead.get_by_text(re.compile(r"Scored on \d+ items of the random sample"))).to_be_visible()
    open_page(lead, "Data")
    rows = csv.DictReader(io.StringIO(downloaded(lead, "Download codings").read_text("utf-8-sig")))
    assert sorted((row["coder"], POSTS[row["item_id"]], row["label"]) for row in rows) == sorted(
        (name, text, {"1": "praise", "2": "blame"}[key])
        for name in pressed
        for text, key in pressed[name].items()
    )
    settle(lead)
    assert elsewhere == []
    assert "Traceback" not in server.log
