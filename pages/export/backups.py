"""A study's backups and snapshots: download, restore, delete."""

from pathlib import Path

import pandas as pd
import streamlit as st

from annotator.core import backup_folder
from annotator.core.study import Study
from annotator.server.workspace import served
from annotator.transfer.backups import restoring, schedule, taking
from pages.common import frame, widgets
from pages.common.frame import lead_page
from pages.common.text import plain
from pages.export import copies, snapshots


@lead_page
def show(study: Study) -> None:
    st.title("Backups")
    if study.snapshot.name:
        snapshots.about(study)
        return
    if message := st.session_state.pop(copies.DONE, None):
        st.toast(message, icon=":material/check:", duration="long")
    backups, kept = st.tabs(["Backups", "Snapshots"])
    with backups, frame.errors():
        _now(study)
        _earlier(study)
        _from_file(study)
    with kept, frame.errors():
        snapshots.tab(study)


def _now(study: Study) -> None:
    st.write(
        f"While the study changes, it is backed up every {schedule.minutes():g} minutes. Backups lie on the "
        "same disk, so download the study now and then and keep it elsewhere."
    )
    if failure := served().running(study.name).backups.failure:
        st.error(plain(f"The last automatic backup failed. {failure}"))
    with st.container(horizontal=True):
        widgets.download("Download the study", study.name, lambda: taking.for_download(study), type="primary")
        wanted = st.button("Back up now", icon=":material/backup:")
    if wanted:
        with frame.errors(), st.spinner("Copying"):
            taking.take(study)
            copies.done("The backup is made. It stays until you delete it.")


def _earlier(study: Study) -> None:
    found = taking.describe([copy for copy in study.backup_folder.copies() if copy.kind != "snapshot"])
    if not found:
        st.info("There is no backup yet. The first is made a minute after the study is opened.")
        return
    rows = pd.DataFrame(
        [(copies.when(f), backup_folder.KINDS[f.copy.kind], f.items, f.codings, f.megabytes) for f in found],
        columns=["Made", "Why", "Items", "Codings", "MB"],
    ).astype({"Items": "Int64", "Codings": "Int64"})
    numbers = {name: st.column_config.NumberColumn(format="localized") for name in ("Items", "Codings")}
    numbers["Codings"]["help"] = "The codings of the first variable that count, as on the Overview page."
    numbers["MB"] = st.column_config.NumberColumn(format="%.1f")
    st.dataframe(rows, hide_index=True, placeholder="unreadable", column_config=numbers)
    # By id and with no default: a new backup on top must not take the place of the chosen one.
    by_id = {each.copy.id: each for each in found}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Backup to download, restore or delete",
            list(by_id),
            None,
            lambda id: f"{copies.when(by_id[id])} · {backup_folder.KINDS[by_id[id].copy.kind]}",
            key="backup",
            width=380,
        )
        act = copies.actions(study, by_id[chosen]) if chosen in by_id else None
    if act:
        act()


def _from_file(study: Study) -> None:
    with st.expander("Restore from a file"):
        if file := st.file_uploader("A copy of this study that you downloaded"):

            def restore() -> Path | None:
                with restoring.uploaded(file.getvalue()) as source:
                    return served().restore(study.name, source)

            copies.restore_button(file.file_id, restore)()
