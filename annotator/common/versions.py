"""The versions of the software that a result came from."""

import platform
import re
from importlib import metadata


def versions() -> dict[str, str]:
    """Python, Intercoder and each of its dependencies that is installed."""

    def spelled(name: str) -> str:
        return re.split(r"[^\w.-]", name)[0].lower().replace("_", "-")

    installed = {spelled(package.name): package for package in metadata.distributions()}
    needed = installed["intercoder"].requires if "intercoder" in installed else None
    wanted = sorted({"intercoder", *map(spelled, needed or installed)} & set(installed))
    return {"python": platform.python_version(), **{name: installed[name].version for name in wanted}}
