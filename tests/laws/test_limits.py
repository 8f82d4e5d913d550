import http.server
import threading

import pytest

from annotator.common.errors import UserError
from annotator.files import limits
from annotator.laws import law_text, read_laws, sources

BODY = "<ACT><ARTICLE><TI.ART>Article 1</TI.ART><P>Sit{}.</P></ARTICLE></ACT>"


@pytest.mark.parametrize("levels", [1, 9])
def test_entities_are_not_expanded(save, levels):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    path = save("act.xml", f'<!DOCTYPE ACT [<!ENTITY e0 "ha">{entities}]>' + BODY.format(f"&e{levels};"))
    with pytest.raises(UserError, match="entities"):
        read_laws([path])


def test_nothing_is_fetched(save):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/x"
        local = save("private.txt", "private words").as_uri()
        doctype = f'<!DOCTYPE ACT SYSTEM "{url}" [<!ENTITY a SYSTEM "{local}"><!ENTITY b SYSTEM "{url}">]>'
        with pytest.raises(UserError, match="entities"):
            law_text(save("entities.xml", doctype + BODY.format("&a;&b;")))
        assert "Sit." in law_text(save("act.xml", f'<!DOCTYPE ACT SYSTEM "{url}">' + BODY.format("")))
        page = f'<!DOCTYPE html SYSTEM "{url}"><html><p>Sit.<img src="{url}"><iframe src="{local}"></iframe>'
        assert law_text(save("act.html", page)) == "Sit."
        server.shutdown()
    assert not asked


@pytest.mark.parametrize(("name", "page"), [("act.xml", BODY), ("act.html", "<html><p>Sit{}.</html>")])
def test_nesting(save, name, page):
    assert "deep" in law_text(save(name, page.format("<b>" * 240 + " deep" + "</b>" * 240)))
    with pytest.raises(UserError, match="nested"):
        read_laws([save(name, page.format("<b>" * 5000 + " deep" + "</b>" * 5000))])


def test_a_zip_writes_nothing(save, make, tmp_path):
    members = {"../outside.txt": "Article 1\nSit.", f"{tmp_path}/absolute.txt": "Article 1\nRise."}
    path = save("in/laws.zip", make["zip"](members))
    assert set(read_laws([path]).text) == {"Sit.", "Rise."}
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


def test_zips_in_zips(save, make):
    content = make["zip"]({"act.txt": "Article 1\nSit."})
    for _ in range(sources.ZIP_DEPTH):
        content = make["zip"]({"inner.zip": content})
    with pytest.raises(UserError, match="inside 3 other zips"):
        read_laws([save("laws.zip", content)])


def test_nested_zips_share_the_unpacked_limit(save, make, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 15_000)
    inner = make["zip"]({"act.txt": "Sit. " * 2000})
    with pytest.raises(UserError, match="laws.zip unpacks to more than"):
        read_laws([save("laws.zip", make["zip"]({"a.zip": inner, "b.zip": inner}))])


def test_document_size(save, make, monkeypatch):
    monkeypatch.setattr(sources, "DOCUMENT_BYTES", 5000)
    text = "Sit. " * 2000
    for name, content in (
        ("a.txt", text),
        ("a.zip", make["zip"]({"a.txt": text})),
        ("a.docx", make["docx"](text)),
    ):
        with pytest.raises(UserError, match="larger than"):
            read_laws([save(name, content)])


def test_a_declared_picture_is_no_obstacle(save):
    doctype = '<!DOCTYPE ACT [<!NOTATION TIFF SYSTEM "tiff"><!ENTITY map SYSTEM "map.tif" NDATA TIFF>]>'
    assert list(read_laws([save("act.xml", doctype + BODY.format(""))]).text) == ["Sit."]
