"""Who a browser is, going by its cookies. Every page and every route asks here."""

import secrets
from collections.abc import Mapping

from annotator.core import cache, coders
from annotator.core.coders import Coder
from annotator.core.study import Study
from annotator.server.workspace import Workspace

Cookies = Mapping[str, str]


def owner_cookie(workspace: Workspace) -> str:
    """Browsers share cookies between ports, so each workspace and study has a name of its own."""
    return f"intercoder-owner-{cache.fingerprint(str(workspace.folder))[:10]}"


def coder_cookie(study: Study) -> str:
    return f"intercoder-{cache.fingerprint(study.name, study.uid)[:10]}"


def has_invite(cookies: Cookies) -> bool:
    """Whether this browser has ever opened a link to any study."""
    return any(name.startswith("intercoder-") for name in cookies)


def matches(offered: object, secret: str) -> bool:
    return isinstance(offered, str) and secrets.compare_digest(
        offered.encode(errors="replace"), secret.encode()
    )


def is_owner(workspace: Workspace, cookies: Cookies) -> bool:
    return matches(cookies.get(owner_cookie(workspace)), workspace.owner_key)


def invited(study: Study, cookies: Cookies) -> Coder | None:
    """The coder whose link this browser has opened, unless it was revoked."""
    token = cookies.get(coder_cookie(study))
    return coders.with_token(study, token) if isinstance(token, str) else None


def leads(workspace: Workspace, study: Study, cookies: Cookies) -> bool:
    coder = invited(study, cookies)
    return is_owner(workspace, cookies) or (coder is not None and coder.role == "lead")
