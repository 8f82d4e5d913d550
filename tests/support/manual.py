"""The manual's pages, and the commands that they show."""

import re
import shlex

from tests.support.harness import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = sorted([*CHECKOUT.glob("*.md"), *DOCS.glob("**/*.md")])
TEXT = {page: page.read_text("utf-8") for page in PAGES}


def commands_in(text):
    """Each `$ intercoder …` line, as its arguments."""
    return [shlex.split(line)[1:] for line in re.findall(r"^\$ (intercoder .*)$", text, re.M)]


def shown(page):
    return commands_in(TEXT[page])


def released():
    """The commands of release 0.1.0's manual, by page."""
    _, *pages = (CHECKOUT / "tests" / "format_1" / "commands.txt").read_text("utf-8").split("\n## ")
    return {page.split()[0]: commands_in(page) for page in pages}
