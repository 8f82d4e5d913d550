"""A packet as one HTML file: the deck, the codebook and the cards. It holds only what an online deck is told."""

import json
import re
from html import escape
from string import Template

from annotator.coding import deck_files
from annotator.coding.packets.packets import Packet, version_seen
from annotator.coding.queue import cards
from annotator.core import codebook, language
from annotator.core.codebook.changes import changes
from annotator.core.study import Study


def _stem(packet: Packet) -> str:
    return "-".join([str(packet.number), *re.findall(r"\w+", packet.coder.name[:40])])


def name(packet: Packet) -> str:
    return f"packet-{_stem(packet)}.html"


def content(study: Study, packet: Packet) -> bytes:
    _ = language.translator(study, packet.coder)
    seen, book = (codebook.version(study, number) for number in (version_seen(study, packet), packet.version))
    data = deck_files.settings(study, packet.coder) | {
        "store": f"intercoder:packet:{packet.token}",
        "file": f"answers-{_stem(packet)}.json",
        "address": {"study": study.uid, "title": study.title, "packet": packet.token},
        "codebook": cards.codebook_for_deck(book) | {"changes": changes(seen, book, _)},
        "cards": [card for card in cards.cards(study, packet.places) if card["text"]],
    }
    introduction = _(
        "You can stop at any time: open this file again in the same browser to go on. "
        "At the end, save your answers to a file and send that file back."
    )
    needs_browser = _("This is only a preview. Save the file on a computer, and open it in a web browser.")
    page = Template(deck_files.read("packet.html")).substitute(
        language=escape(language.code_for(study, packet.coder)),
        title=escape(study.title),
        introduction=escape(introduction),
        needs_browser=escape(needs_browser),
        css=deck_files.read("deck.css"),
        html=deck_files.read("deck.html"),
        js=deck_files.read(*deck_files.SCRIPTS, "packet.js"),
        data=json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"),  # No text can end the script.
    )
    return page.encode()
