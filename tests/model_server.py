"""A mock of an OpenAI-compatible server, for control flow and for faults."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Mock(BaseHTTPRequestHandler):
    """Gives its server's `replies` in turn: a status with a body, or the deltas of an answer with why it ended."""

    def do_GET(self):
        self.server.heard.append((self.headers, None))
        self.send(200, json.dumps({"data": self.server.models}))

    def do_POST(self):
        self.server.heard.append((self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        first, second = self.server.replies.pop(0) if len(self.server.replies) > 1 else self.server.replies[0]
        if first == "silence":
            self.rfile.read(1)
        elif isinstance(first, int):
            self.send(first, json.dumps({"error": {"message": second}}))
        else:
            choices = [*({"delta": delta} for delta in first), {"finish_reason": second}]
            self.send(200, "".join(f"data: {json.dumps({'choices': [each]})}\n\n" for each in choices))

    def send(self, status, text):
        self.send_response(status)
        for name, value in {
            "Retry-After": "0.01",
            "Location": "/elsewhere",
            "Content-Type": "application/json",
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def saying(text, finish="stop"):
    return [{"content": text}], finish


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as server:
        server.models, server.replies, server.heard = [{"id": "coder"}], [], []
        server.address = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
