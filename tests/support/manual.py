"""The manual's pages, and the commands that they show."""

import re
import shlex

from tests.support.harness import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = sorted([*CHECKOUT.glob("*.md"), *DOCS.glob("**/*.md")])
TEXT = {page: page.read_text("utf-8") for page in PAGES}


def shown(page):
    """Each `$ intercoder …` line, as its arguments."""
    return [shlex.split(line)[1:] for line in re.findall(r"^\$ (intercoder .*)$", TEXT[page], re.M)]
