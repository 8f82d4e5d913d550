import threading

import pandas as pd
from playwright.sync_api import expect

from annotator.core import codebook, coders, codings, machines
from tests.support.harness import open_page
from tests.support.llm_endpoint import by_the_words
from tests.support.steps import click, fill, tab


def test_a_lead_adds_tries_runs_pauses_and_continues(study, endpoint, server, visitor):
    rows = {"item_id": ["i0", "i1", "i2"], "coder": "Ann", "role": "expert", "label": ["good", "bad", "bad"]}
    codings.add_codings(study, codebook.variable(study), pd.DataFrame(rows))
    page = visitor(server.owner_link(study))
    open_page(page, "LLMs")
    fill(page, {"Address of the endpoint": endpoint.url, "Model": "small", "API key": "made-up-key-123"})
    click(page, "Add the LLM coder")
    expect(page.get_by_role("textbox", name="Instructions")).to_contain_text("Judge the tone.")
    tab(page, "2. Try it")
    expect(page.get_by_text("sends 3 texts to the model small at 127.0.0.1")).to_be_visible()
    assert not endpoint.received
    click(page, "Try the prompt")
    expect(page.get_by_text("the same label as your coders on 2 of 3 items")).to_be_visible()

    go = threading.Event()
    endpoint.respond = lambda request: (len(endpoint.received) < 6 or go.wait()) and by_the_words(request)
    tab(page, "3. Run it")
    fill(page, {"Price of a million input": 1000, "Price of a million output": 2000})
    expect(page.get_by_text("sends 57 texts")).to_contain_text("it costs about")
    click(page, "Start the run")
    click(page, "Pause")
    expect(page.get_by_text("Pausing.")).to_be_visible()
    go.set()
    expect(page.get_by_text("The run is paused.")).to_be_visible()
    click(page, "Continue the run")
    expect(page.get_by_text("small has answered 60 of 60 texts.")).to_be_visible()
    assert len(endpoint.received) == 60 and machines.described(study)[0].answered == 60

    invited = visitor(coders.link(study, coders.invite(study, "Bo", "lead"), server.url))
    open_page(invited, "LLMs")
    tab(invited, "Connection")
    expect(invited.get_by_text("Only the owner of this workspace")).to_be_visible()
