import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import pandas as pd

from benchmarks import large_study
from benchmarks.side_by_side import ranking
from benchmarks.side_by_side.tools import Intercoder, LabelStudio, Potato, Tool
from tests.support.harness import OFFLINE, chromium

TOOLS = {"intercoder": Intercoder, "potato": Potato, "label-studio": LabelStudio}
PRESSES, STARTS = 40, 3

# From the key event to the end of the first frame that shows another text, across a page load too.
STOPWATCH = """(selector, key) => {
  const now = () => performance.timeOrigin + performance.now();
  const shown = () => { const e = document.querySelector(selector); return e?.checkVisibility() ? e.textContent : ""; };
  const look = () => {
    const pressed = JSON.parse(sessionStorage.pressed ?? "null");
    if (!pressed) return;
    if (!shown() || shown() === pressed.text) return requestAnimationFrame(look);
    delete sessionStorage.pressed;
    const channel = new MessageChannel();
    channel.port1.onmessage = () => (sessionStorage.waited = now() - pressed.at);
    channel.port2.postMessage(null);
  };
  window.addEventListener("keydown", (event) => {
    if (event.key !== key || !shown()) return;
    delete sessionStorage.waited;
    sessionStorage.pressed = JSON.stringify({ at: performance.timeOrigin + event.timeStamp, text: shown() });
    requestAnimationFrame(look);
  }, true);
  requestAnimationFrame(look);
}"""


def timed(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def key_presses(tool: Tool) -> list[float]:
    """Milliseconds, with half a second to read each text. The first two warm the caches."""
    waits = []
    with chromium(*OFFLINE) as browser:
        page = browser.new_page()
        page.set_default_timeout(300_000)
        page.add_init_script(f"({STOPWATCH})({tool.text!r}, {tool.last_key!r})")
        tool.open_coding(page)
        page.wait_for_selector(tool.text)
        page.set_default_timeout(30_000)
        for _ in range(PRESSES + 2):
            page.wait_for_timeout(500)
            tool.answer(page)
            waits.append(
                float(
                    page.wait_for_function(
                        "!sessionStorage.pressed && sessionStorage.waited", polling=100
                    ).json_value()
                )
            )
    return waits[2:]


def measure(tool: Tool) -> dict[str, float]:
    try:
        tool.prepare()
        found = {"import, s": timed(tool.load)}
        starts = []
        for _ in range(STARTS):
            tool.stop()
            starts.append(timed(tool.start))
        found["start, s"] = np.median(starts)
        found["key p50, ms"], found["key p95, ms"] = np.percentile(key_presses(tool), [50, 95])
        memory = [process.memory_info().rss / 1e6 for process in tool.processes()]
        found["server, MB"], found["all processes, MB"] = memory[0], sum(memory)
        start = time.perf_counter()
        exported = tool.export()
        found["export, s"] = time.perf_counter() - start
        found["rows exported"] = len(pd.read_csv(exported, dtype=str))
        return found
    finally:
        tool.stop()


@click.command()
@click.option("--texts", default=100_000)
@click.option("--only", multiple=True, type=click.Choice([*TOOLS, "asreview"]))
def main(texts: int, only: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, corpus = Path(name), large_study.corpus(texts)
        os.environ.setdefault("INTERCODER_CACHE", str(folder / "cache"))
        corpus.to_csv(file := folder / "texts.csv", index=False)
        if "asreview" in only or not only:
            ranking.compare(folder, corpus)
        table = pd.DataFrame()
        for name in [name for name in TOOLS if name in (only or TOOLS)]:
            table[name] = pd.Series(measure(TOOLS[name](folder / name, file)))
            print(name, table[name].round(2).to_dict(), flush=True)
        if "intercoder" in table:
            print(
                table.join(table.div(table["intercoder"], axis=0).iloc[:, 1:].add_suffix(" / ours"))
                .round(2)
                .to_string()
            )


main()
