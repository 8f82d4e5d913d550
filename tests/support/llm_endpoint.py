"""A stand-in for an OpenAI-compatible endpoint on loopback, with the replies and errors that real ones document."""

import json
import math
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG = object()


@dataclass
class Response:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    body: dict
    headers: dict
    time: float

    @property
    def text(self):
        return re.fullmatch(r"<(text[^>]*)>\n(.*)\n</\1>", self.body["messages"][-1]["content"], re.S)[2]


def error(status, message, code=None, **headers):
    body = {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": code}}
    return Response(status, body, {name.replace("_", "-"): str(value) for name, value in headers.items()})


def completion(content, model="stand-in-2027", finish="stop", refusal=None, tokens=(200, 20), chance=None):
    """`content` may be the answer's fields. With `chance`, the first field's value gets that probability."""
    content = (
        content if content is None or isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    )
    choice = {"index": 0, "message": {"role": "assistant", "content": content, "refusal": refusal}}
    if chance:
        pieces = re.fullmatch(r'(.*?: ")(.)([^"]*)(.*)', content, re.S).groups()
        logprobs = (-3.0, math.log(chance) / 2, math.log(chance) / 2, -3.0)
        choice["logprobs"] = {
            "content": [
                {"token": piece, "bytes": list(piece.encode()), "logprob": logprob, "top_logprobs": []}
                for piece, logprob in zip(pieces, logprobs, strict=True)
            ]
        }
    usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}
    body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": model, "usage": usage}
    return Response(200, body | {"choices": [choice | {"finish_reason": finish}]})


class StandIn(ThreadingHTTPServer):
    """`respond` gets each `Received` request, and returns a `Response`, the answer's fields, or `HANG`."""

    request_queue_size = 256

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.received, self.closing = respond, [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    @property
    def texts(self):
        return [request.text for request in self.received]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that was killed or gave up has closed its connection."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Received(
            body, {name.lower(): value for name, value in self.headers.items()}, time.monotonic()
        )
        self.server.received.append(request)
        response = (
            self.server.respond(request) if self.path == "/v1/chat/completions" else error(404, "Not Found")
        )
        if response is HANG:
            self.server.closing.wait()
            self.close_connection = True
            return
        response = response if isinstance(response, Response) else completion(response)
        data = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in {
            "content-type": "application/json",
            "content-length": len(data),
            **response.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def by_the_words(request):
    """The right answer for the texts of the `study` fixture."""
    tone = "mixed" if "but" in request.text else "good" if "fine" in request.text else "bad"
    return {"tone": tone, "reason": f"It is **{tone}**."}
