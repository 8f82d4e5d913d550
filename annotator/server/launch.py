"""Starting the server from the command line, exactly as `streamlit run app.py` does."""

import errno
import os
import socket
import webbrowser
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from annotator.common.errors import UserError
from annotator.runtime.process import PACKAGES
from annotator.server import address
from annotator.server.ownership import Ownership, default_folder


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is in use; stop the program on it, or choose another.", "port"
            ) from error
        if error.errno == errno.EACCES:
            raise UserError(f"You are not allowed to use port {port}; choose another.", "port") from error
        raise UserError(f"{host} is no address of this computer.", "host") from error


def _workspace(place: Path | None) -> Path:
    """The folder to serve. If `place` is a study, the owner's link opens it."""
    if place is None:
        return default_folder()
    if not place.is_dir() and (place.exists() or place.suffix):
        from annotator.core.study import Study

        Study.open(place).close()
        os.environ["INTERCODER_STUDY"] = place.resolve().name
        return place.resolve().parent
    if not place.resolve().parent.is_dir():
        raise UserError(f"There is no folder {place.parent}; check the path.")
    return place.resolve()


def _base_path(given: str | None, public_url: str | None) -> str | None:
    if public_url:
        os.environ[address.PUBLIC_URL] = address.checked(public_url)
    if not address.public_url():
        return given
    path = urlsplit(address.public_url()).path.strip("/")
    if given is not None and given.strip("/") != path:
        raise UserError(f"The public address must end in the base path, /{given.strip('/')}.", "public_url")
    return path


def _show_running(ownership: Ownership) -> None:
    """Starting Intercoder a second time, as by another double click, leads to the server that is running."""
    link = ownership.link().partition("?")[0]
    if study := os.environ.get("INTERCODER_STUDY"):
        link += f"?{urlencode({'study': study})}"
    print(f"Intercoder is serving this folder already, at {address.origin(link)}. Opening it in the browser.")
    webbrowser.open(link)


def serve(
    place: Path | None,
    host: str | None,
    port: int | None,
    base_path: str | None,
    public_url: str | None,
    browser: bool,
) -> None:
    """Serve a workspace, or the workspace around one study and open that study. Returns when stopped."""
    host = host or "127.0.0.1"  # Streamlit's own default is every interface.
    _check_address(host, port or 0)
    options = {"address": host, "port": port, "baseUrlPath": _base_path(base_path, public_url)}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]
    folder = _workspace(place)
    if browser and port is None and folder.is_dir() and (ownership := Ownership(folder)).is_served():
        _show_running(ownership)
        return
    os.environ |= {"INTERCODER_WORKSPACE": str(folder), "INTERCODER_BROWSER": "1" if browser else ""}

    from streamlit.web import cli

    from annotator.core.study_file import check_sqlite
    from annotator.server.workspace import served
    from annotator.transfer.backups import schedule

    # Now a folder that cannot be made, or a wrong setting, gives a sentence and not a traceback.
    check_sqlite()
    served()
    schedule.minutes()

    cli.main(["run", str(PACKAGES / "app.py"), *flags], prog_name="streamlit", standalone_mode=False)
