"""What the tabs for backups and for snapshots both draw."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from annotator.core.study import Study
from annotator.server.workspace import served
from annotator.transfer.backups import restoring, taking
from annotator.transfer.backups.taking import BackupSummary
from pages.common import clock, frame, widgets
from pages.common.text import plain

DONE = "backups done"


def when(found: BackupSummary) -> str:
    return clock.shown(found.copy.taken)


def done(message: str) -> None:
    """Draw the page anew, with this on top."""
    st.session_state[DONE] = message
    st.rerun()


def confirmed(label: str, warning: str, key: str, icon: str) -> bool:
    """A new popover after each change, so that the last one is not left open."""
    with st.popover(label, icon=icon, key=f"{label} {key} {st.session_state.get('backups changes', 0)}"):
        st.write(warning)
        if pressed := st.button(f"Yes, {label.lower()}", type="primary", key=f"yes {label} {key}"):
            st.session_state["backups changes"] = st.session_state.get("backups changes", 0) + 1
    return pressed


def restore_button(key: str, restore: Callable[[], Path | None]) -> Callable[[], None]:
    """Returns what to call outside the row of buttons."""
    warning = (
        "The study goes back to this copy. Whatever was coded, imported or changed since leaves it, crowd "
        "workers who joined since included. All that is kept as a backup first, so you can undo this."
    )
    wanted = confirmed("Restore", warning, key, ":material/history:")

    def act() -> None:
        if wanted:
            with frame.errors(), st.spinner("Restoring"):
                if (before := restore()) and before.suffix == restoring.DAMAGED:
                    done(
                        f"The study is restored, and its damaged file is kept as {plain(before.name)}. If you "
                        "revoked a link after this copy was made, revoke it again."
                    )
                done("The study is restored. What it held until now is the backup “Before a restore”.")

    return act


def actions(study: Study, found: BackupSummary) -> Callable[[], None]:
    """Buttons to download, restore and delete a copy. Returns what to call outside their row."""
    copy = found.copy
    name = f"{study.path.stem}-{copy.kind}-{clock.local(copy.taken):%Y-%m-%d-%H%M%S}.db"
    widgets.download("Download", name, lambda: copy.path, key=f"download {copy.id}")
    restore = restore_button(copy.id, lambda: served().restore(study.name, copy.path))
    if confirmed("Delete", "This copy is deleted for good.", copy.id, ":material/delete:"):
        served().put_away(copy.path)
        taking.delete(copy)
        done("The copy is deleted.")
    return restore
