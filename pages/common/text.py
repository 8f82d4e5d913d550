"""Users' words on a page."""

import re


def plain(text: object) -> str:
    """Text that shows as typed wherever Streamlit reads Markdown: headings, labels, captions, messages.

    Table cells, select-box options and `st.text` need no escaping.
    """
    # The word joiner stops addresses, :shortcodes: and arrows from being recognised once unescaped.
    joined = re.sub(
        r"(?<=[:@])(?=[\w/+-])|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", "\u2060", str(text), flags=re.I
    )
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", joined).replace("\n", "  \n")
