"""LLM coders: add one, read and edit its prompt, try it, and run it."""

import streamlit as st

from annotator.coding.llm import endpoints, overview, prompts, versions
from annotator.core import codebook, machines
from annotator.core.machines import PromptVersion
from annotator.core.study import Study
from pages.coders import llm_runs
from pages.common import frame, widgets
from pages.common.frame import lead_page
from pages.common.text import plain

ADDRESSES = (
    "The endpoint is the server that runs the model. OpenAI is at https://api.openai.com/v1. On this computer, "
    "Ollama is at http://localhost:11434/v1, llama.cpp at http://localhost:8080/v1 and vLLM at "
    "http://localhost:8000/v1. Any OpenAI-compatible endpoint will do."
)
ANOTHER = "Add another"


@lead_page
def show(study: Study) -> None:
    st.title("LLM coders")
    if not codebook.current(study).asked:
        frame.first(
            "An LLM codes by the codebook, so write the codebook first.", "codebook", "Write the codebook"
        )
        return
    if imported := [each.coder for each in machines.described(study) if not each.version]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(f"You have imported the answers of {', '.join(imported)}."), width="content")
            frame.link("comparison", "See how they compare with people's")
    names = versions.names(study)
    chosen = st.session_state.get("llm", names[0] if names else None)
    if names:
        options = [*names, None]
        place = options.index(chosen) if chosen in options else 0
        number = st.segmented_control(
            "LLM coder",
            range(len(options)),
            default=place,
            required=True,
            format_func=lambda at: plain(options[at] or ANOTHER),
            label_visibility="collapsed",
            key=f"llm of {len(names)}",
        )
        chosen = options[number]
    if chosen is None or not names:
        st.markdown(
            "**A large language model (LLM) can code your texts, and Intercoder tests it against people.**"
        )
        st.caption(
            "Its answers help the classifier and narrow your estimates. They never count as a person's label. "
            "To show that it can replace a coder, two people must code the same 30 or more items."
        )
        frame.link("imports", "If you have an LLM's answers in a file already, import them instead")
        _connection(study, None)
        return
    version = versions.current(study, chosen)
    message = st.session_state.pop("llm message", "")
    st.markdown(f"**{plain(overview.standing(study, chosen))}**" + f" :green[{message}]" * bool(message))
    if version.coder_id:
        frame.link("comparison", "See whether it can replace a coder")
    if llm_runs.follow(study, chosen):
        return
    titles = ["1. Read the prompt", "2. Try it", "3. Run it", "Versions", "Connection"]
    # Streamlit forgets the open tab while a run's progress stands in its place.
    st.session_state.setdefault("llm tab", st.session_state.get("last llm tab", titles[0]))
    st.session_state["last llm tab"] = st.session_state["llm tab"]
    tabs = st.tabs(titles, key="llm tab", on_change="rerun")
    draws = (_prompt, llm_runs.trial, llm_runs.full_run, _versions, _connection)
    for tab, draw in zip(tabs, draws, strict=True):
        if tab.open:
            with tab, frame.errors():
                draw(study, version)


def _connection(study: Study, version: PromptVersion | None) -> None:
    if not frame.visitor().owner:
        st.info("Only the owner of this workspace can choose where texts are sent, and with which key.")
        return
    name, prompt = (version.name, version.prompt) if version else ("", None)
    address = endpoints.address(study, name)
    if version and not address:
        st.info(
            plain(
                f"{name} was set up for {version.prompt.host}, but may send nothing until you enter an address."
            )
        )
    with st.form(f"connection {name}", border=False):
        left, right = st.columns(2)
        url = left.text_input("Address of the endpoint", address, placeholder="https://…/v1", help=ADDRESSES)
        model = right.text_input(
            "Model", prompt.model if prompt else "", help="Its exact name at that endpoint."
        )
        key = left.text_input(
            "API key",
            type="password",
            autocomplete="off",
            placeholder="Leave empty to keep the saved key" if address else "A local server needs none",
            help="It is kept in your settings folder on this computer, never in the study or its backups.",
        )
        if not version:
            name = right.text_input(
                "Name in this study", max_chars=60, placeholder="By default the model's name"
            )
        with st.expander("Model settings"):
            temperature = st.number_input(
                "Temperature",
                0.0,
                2.0,
                prompt.temperature if prompt else 0.0,
                0.1,
                help="At 0, answers vary least.",
            )
            max_tokens = st.number_input(
                "Longest reply, in tokens",
                min_value=1,
                value=prompt.max_tokens if prompt else versions.MAX_TOKENS,
                help="A model that reasons before it answers may need several thousand.",
            )
        st.caption(
            "Saving confirms that this study's texts may go to this address. Nothing is sent until you say so."
        )
        if st.form_submit_button("Save" if version else "Add the LLM coder", type="primary"):
            with frame.errors():
                name = name.strip() or model
                versions.add(study, name, url, model, key=key, temperature=temperature, max_tokens=max_tokens)
                st.session_state["llm"] = name.strip()
                st.session_state["llm message"] = "The connection is saved, and nothing was sent."
                st.rerun()
    if address and st.button("Disconnect and delete the key", help="Its answers stay in the study."):
        endpoints.disconnect(study, name)
        st.rerun()


def _prompt(study: Study, version: PromptVersion) -> None:
    prompt = version.prompt
    if versions.lags_behind(study, version):
        st.warning(
            "The codebook has changed since these instructions were edited, and they do not say so yet."
        )
    st.caption(
        "You have edited these instructions, so they no longer follow the codebook."
        if prompt.edited
        else "These instructions are written from the codebook, and follow it when it changes. You can edit them."
    )
    with st.form(f"prompt {version.name} {version.number}", border=False):
        text = st.text_area("Instructions", prompt.instructions, height=260, label_visibility="collapsed")
        row = st.container(horizontal=True)
        saved = row.form_submit_button("Save as a new version", type="primary")
        if row.form_submit_button("Go back to the codebook's text", disabled=not prompt.edited) or saved:
            now = versions.change(study, version.name, text if saved else "")
            st.session_state["llm message"] = f"The prompt is saved as version {now.number}."
            st.rerun()
    with st.expander("What Intercoder adds to the instructions"):
        st.code(prompt.answer_format, language=None, wrap_lines=True)
        st.caption("Each text then follows as a message of its own:")
        st.code(prompts.message("…", dict.fromkeys(prompt.columns, "…")), language=None)


def _versions(study: Study, version: PromptVersion) -> None:
    st.caption(
        "A change of prompt, model or settings makes a new version. Each version that you run is a coder of its own, "
        "so their answers never mix."
    )
    widgets.table(overview.table(study, version.name).drop(columns="name"), "versions")
    known = {each.number: each for each in versions.of(study, version.name)}
    if len(known) > 1:
        numbers = sorted(known)
        for column, place, label in zip(st.columns(2), (-2, -1), ("Version", "Beside version"), strict=True):
            shown = known[column.selectbox(label, numbers, len(numbers) + place)]
            column.code(shown.prompt.instructions, language=None, wrap_lines=True, height=300)
            if shown.prompt.instructions != version.prompt.instructions and column.button(
                "Use these instructions again", key=f"use {label}"
            ):
                versions.change(study, version.name, shown.prompt.instructions)
                st.rerun()
