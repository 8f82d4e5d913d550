"""Starting the server from the command line, exactly as `streamlit run app.py` does."""

import errno
import os
import socket
from pathlib import Path

from annotator.common.errors import UserError
from annotator.runtime.process import PACKAGES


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


def serve(
    place: Path | None, host: str | None, port: int | None, base_path: str | None, browser: bool
) -> None:
    """Serve a workspace, or the workspace around one study and open that study. Returns when stopped."""
    host = host or "127.0.0.1"  # Streamlit's own default is every interface.
    _check_address(host, port or 0)
    if place and not place.is_dir() and (place.exists() or place.suffix):
        from annotator.core.study import Study

        Study.open(place).close()
        os.environ["INTERCODER_STUDY"] = place.resolve().name
        place = place.resolve().parent
    if place:
        if not place.resolve().parent.is_dir():
            raise UserError(f"There is no folder {place.parent}; check the path.")
        os.environ["INTERCODER_WORKSPACE"] = str(place.resolve())
    os.environ["INTERCODER_BROWSER"] = "1" if browser else ""
    options = {"address": host, "port": port, "baseUrlPath": base_path}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]

    from streamlit.web import cli

    from annotator.core.study_file import check_sqlite
    from annotator.server.workspace import served
    from annotator.transfer.backups import schedule

    # Now a folder that cannot be written to, or a wrong setting, gives a sentence and not a traceback.
    check_sqlite()
    served().owner_key  # noqa: B018
    schedule.minutes()

    cli.main(["run", str(PACKAGES / "app.py"), *flags], prog_name="streamlit", standalone_mode=False)
