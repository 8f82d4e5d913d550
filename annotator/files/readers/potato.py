"""Potato's user_state.json as the rows of its JSON Lines export: one for each item that the user labelled."""

from typing import Any


def rows(state: dict[str, Any]) -> list[dict[str, Any]] | None:
    if not isinstance(state.get("instance_id_to_label_to_value"), dict):
        return None
    found = []
    for item, answers in state["instance_id_to_label_to_value"].items():
        labels = {f"labels.{label['schema']}.{label['name']}": value for label, value in answers}
        found.append({"instance_id": item, "user_id": state.get("user_id"), **labels})
    return found
