"""A stand-in on loopback for the parts of Prolific and MTurk that a worker's browser meets.

Prolific fills the placeholders of a study's address, and takes a worker back at /submissions/complete?cc=CODE.
MTurk adds its four parameters to a task's address, and takes a form with the assignment's id at
/mturk/externalSubmit. The stand-in is another site than the study's server, as the real ones are.
"""

import threading
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

HIT = """<form method="post" action="/mturk/externalSubmit"><input type="hidden" name="assignmentId" value="{}">
<label>Survey code <input name="surveycode"></label><button>Submit</button></form>"""


class Platform(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        if address.path == "/prolific":
            link = query["link"]
            for name, value in (("PROLIFIC_PID", query["worker"]), ("SESSION_ID", f"s-{query['worker']}")):
                link = link.replace("{{%" + name + "%}}", value)
            self.show(link=link)
        elif address.path == "/mturk":
            assignment = f"a-{query['worker']}" if "worker" in query else "ASSIGNMENT_ID_NOT_AVAILABLE"
            added = {"assignmentId": assignment, "hitId": "HIT1"}
            if "worker" in query:
                added |= {"workerId": query["worker"], "turkSubmitTo": self.server.url}
            self.show(HIT.format(assignment), link=f"{query['link']}?{urlencode(added)}")
        elif address.path == "/favicon.ico":
            self.send_error(404)
        else:
            self.receive(address.path, address.query)

    def do_POST(self):
        self.receive(self.path, self.rfile.read(int(self.headers["Content-Length"])).decode())

    def receive(self, path, values):
        self.server.received.append((path, dict(parse_qsl(values))))
        self.show("Submitted")

    def show(self, body="", link=""):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write((f'<a target="_blank" href="{escape(link)}">Open</a>' * bool(link) + body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def platform():
    """The running stand-in, with its `url` and all that it has `received`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Platform) as server:
        server.url, server.received = f"http://localhost:{server.server_port}", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
