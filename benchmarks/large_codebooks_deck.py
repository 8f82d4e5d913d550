"""The deck in Chromium with large codebooks: keys for each code of a real tree, its alphas, and key to frame."""

import os
import random
import tempfile
import time
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import yaml
from playwright.sync_api import Browser, Page, expect

import intercoder
from annotator.core import codebook, codings, items, plan
from annotator.core.codebook import file
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from tests.support import datasets
from tests.support.harness import Server, chromium

PAUSE = 0.08  # seconds before and after the key that finishes an item

# From the key event to the end of the frame that paints the next text.
STOPWATCH = """window.waits = [];
window.addEventListener("keydown", (event) => {
  if (!window.timing) return;
  window.timing = false;
  const item = () => document.querySelector('[data-testid="item-text"]').dataset.item, before = item();
  requestAnimationFrame(function look() {
    if (item() === before) return requestAnimationFrame(look);
    const channel = new MessageChannel();
    channel.port1.onmessage = () => waits.push(performance.now() - event.timeStamp);
    channel.port2.postMessage(null);
  });
}, true)"""


def new_study(path: Path, texts: pd.DataFrame, variables: list[dict]) -> Study:
    study = Study.create(path)
    items.add_items(study, texts[["id", "text", "before", "after"]], "benchmark")
    items.show_columns(study, ["before", "after"])
    file.load(study, yaml.safe_dump({"variables": variables}))
    plan.set_plan(study, CodingPlan(random_share=1, random_experts=2))
    return study


def code(browser: Browser, server: Server, study: Study, count: int, keys_for: dict[int, list[str]]) -> None:
    page: Page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(server.invite(study, "Ann", "expert"))
    text = page.get_by_test_id("item-text")
    expect(text).to_be_visible()
    page.evaluate(STOPWATCH)
    for _ in range(count):
        expect(text).to_be_visible()
        *earlier, last = keys_for[int(text.get_attribute("data-item"))]
        page.keyboard.type("".join(earlier))
        time.sleep(PAUSE)
        page.evaluate("window.timing = true")
        page.keyboard.press(last)
        time.sleep(PAUSE)
    expect(page.get_by_test_id("save-state")).to_have_text("Saved")
    waits = page.evaluate("waits")
    middle, high = np.percentile(waits, [50, 95])
    print(f"{study.path.stem}, key to next text: p50 {middle:.1f} ms, p95 {high:.1f} ms, of {len(waits)}")
    page.close()


def tree(browser: Browser, server: Server, folder: Path, sentences: pd.DataFrame) -> None:
    """Ann types the project's code of one sentence for each code. A simulated second coder often differs."""
    major = sentences.groupby("subtopic")["label"].agg(lambda labels: labels.mode()[0])
    branches = [{"name": name, "children": list(own.index)} for name, own in major.groupby(major)]
    chosen = sentences.drop_duplicates("subtopic").reset_index(drop=True)
    study = new_study(folder / "tree.db", chosen, [{"name": "topic", "categories": branches}])
    keys = {number: [*own, "Enter"] for number, own in enumerate(chosen["subtopic"], 1)}
    code(browser, server, study, len(chosen), keys)
    topic, chance = codebook.variable(study), random.Random(1)
    stored = codings.codings(study, topic).set_index("item")["label"].sort_index().tolist()
    right = sum(one == other for one, other in zip(stored, chosen["subtopic"], strict=True))
    print(
        f"tree: {right} of {len(major)} codes stored as typed, in at most {max(map(len, keys.values()))} keys"
    )

    def second(own: str) -> str:
        return chance.choice(chance.choice([[own], [own], major.index[major == major[own]], major.index]))

    both = pd.DataFrame({"Ann": stored, "Bo": [second(own) for own in stored]})
    with intercoder.open(study.path) as opened:
        rows = pd.DataFrame({"item_id": chosen["id"], "coder": "Bo", "role": "expert", "label": both["Bo"]})
        opened.add_codings(rows)
        found = opened.reliability().query("statistic == 'alpha'").groupby("depth")["value"].first()
    for depth, table in ((2, both), (1, both.map(major.get))):
        numbers = pd.factorize(table.to_numpy().ravel())[0].reshape(table.shape).T
        reference = krippendorff.alpha(numbers, level_of_measurement="nominal")
        print(
            f"tree: alpha at depth {depth} is {found[depth]:.9f}; the krippendorff package has {reference:.9f}"
        )


def main() -> None:
    sentences = datasets.read("state-of-the-union-topics")
    some, numbers = sentences[:200], range(1, 201)
    definitions = datasets.read("state-of-the-union-topics", "manifesto-codebook.csv")["description_md"]
    flat = [{"name": f"{n + 100} topic", "definition": definitions[n % len(definitions)]} for n in range(500)]
    forty = [{"name": f"variable {n}", "categories": list("abcde")} for n in range(40)]
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        os.environ |= {"INTERCODER_CACHE": str(folder / "cache"), "INTERCODER_ENCODER": "none"}
        with Server(folder) as server:
            study = new_study(folder / "3 categories.db", some, [{"name": "tone", "categories": list("abc")}])
            code(browser, server, study, 60, {n: ["123"[n % 3]] for n in numbers})
            tree(browser, server, folder, sentences)
            study = new_study(folder / "500 categories.db", some, [{"name": "topic", "categories": flat}])
            code(browser, server, study, 60, {n: [*str(100 + n * 7 % 500), "Enter"] for n in numbers})
            study = new_study(folder / "40 variables.db", some, forty)
            code(browser, server, study, 40, {n: ["12345"[(n + v) % 5] for v in range(40)] for n in numbers})


if __name__ == "__main__":
    main()
