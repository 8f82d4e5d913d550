"""Packets, for coders who cannot reach a server."""

import operator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.common.errors import UserError
from intercoder.base import FilePath, StudyBase, study_method, with_notes

if TYPE_CHECKING:
    import pandas as pd


class PacketMethods(StudyBase):
    @study_method
    def packet_make(
        self, name: str, *, items: int = 50, role: str | None = None, out: FilePath | None = None
    ) -> Path:
        """Reserve up to `items` items for a coder, write them as one HTML file, and return its path.

        `role` is "expert" or "crowd", for a coder who is new. `out` is the file, by default in the current folder.
        """
        from annotator.coding.packets import html_file, packets
        from annotator.files.writing import replacing

        with self._study.write():  # If the file cannot be written, nothing is reserved.
            packet = packets.make(self._study, str(name), operator.index(items), role)
            path = Path(out or html_file.name(packet)).expanduser()
            if path.suffix.lower() not in (".html", ".htm"):
                raise UserError("A packet is a web page; end its name in .html.", option="out")
            with replacing(path) as file:
                file.write(html_file.content(self._study, packet))
        return path

    @study_method
    def packet_read(self, *files: FilePath) -> "pd.DataFrame":
        """Store the files of answers that coders sent back, all or none. Reading one twice doubles nothing.

        A row for each file: packet, coder, and how many items were new, changed, already_there or refused,
        and how many of the packet's are still unanswered.
        """
        import pandas as pd

        from annotator.coding.packets import returns

        if not files:
            raise UserError("Name at least one file of answers.")
        receipts = []
        with self._study.write():
            for path in (Path(file).expanduser() for file in files):
                with path.open("rb") as opened:
                    receipts.append(
                        returns.store(self._study, path.name, opened.read(returns.LARGEST_FILE + 1))
                    )
        rows = pd.DataFrame(map(asdict, receipts)).drop(columns="reasons")
        return with_notes(rows, *(receipt.summary for receipt in receipts if receipt.refused))

    @study_method
    def packet_list(self) -> "pd.DataFrame":
        """A row for each packet: number, coder, items, answered, reserved, state (out, returned or recalled)."""
        from annotator.coding.packets import packets

        return packets.table(self._study)

    @study_method
    def packet_recall(self, number: int) -> int:
        """Give a packet's unanswered items back to the queue, and return how many. Late answers still count."""
        from annotator.coding.packets import packets

        return packets.recall(self._study, packets.numbered(self._study, number))
