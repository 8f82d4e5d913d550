"""The manual, served beside the app so that it matches the installed version and needs no network."""

import html
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from annotator.server.guard import base_path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / ("docs" if (ROOT / "pyproject.toml").is_file() else "intercoder_manual")  # in a wheel
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title} · Intercoder</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 17px/1.55 system-ui, sans-serif; max-width: 50rem; margin: 1.5rem auto; padding: 0 1rem; }}
img {{ max-width: 100%; border: 1px solid #8886; border-radius: .5rem; }}
pre, table {{ display: block; overflow-x: auto; }}
pre {{ background: #8882; padding: .75rem; border-radius: .5rem; }}
table {{ border-collapse: collapse; }}
td, th {{ border-bottom: 1px solid #8886; padding: .35rem .6rem; text-align: left; vertical-align: top; }}
</style>
<nav><a href="{contents}">The Intercoder manual</a></nav><main>{body}</main></html>"""


def address(base_url: str, page: str) -> str:
    return f"{base_url}/manual/{page}.md"


def route() -> Route:
    """Anyone may read the manual: it holds nothing of any study."""
    return Route(base_path() + "/manual/{name:path}", _serve)


def render(text: str) -> str:
    """A page's Markdown as HTML, with the ids of headings that links name."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.anchors import anchors_plugin

    return str(MarkdownIt("js-default").use(anchors_plugin, max_level=4).render(text))


def _serve(request: Request) -> Response:
    files = {path.relative_to(FOLDER).as_posix(): path for path in FOLDER.rglob("*.*")}
    if (path := files.get(request.path_params["name"] or "README.md")) is None:
        return PlainTextResponse("The manual has no such page.", 404)
    if path.suffix != ".md":
        return FileResponse(path)
    text = path.read_text("utf-8")
    title = html.escape(text.partition("\n")[0].lstrip("# "))
    return HTMLResponse(
        PAGE.format(title=title, contents=f"{base_path()}/manual/README.md", body=render(text))
    )
