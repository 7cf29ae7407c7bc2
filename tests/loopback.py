"""A model server on loopback, for driving real clients into faults. By default it speaks as OpenAI."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scripted import AS_SOLVED, PERMIT_RULE, SILENT, stage_of

TRICKLE = (200, {})


def completion(content, finish_reason="stop", **extra):
    message = {"role": "assistant", "content": content, **extra}
    usage = {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}
    return 200, {
        "id": "1",
        "model": "m",
        "choices": [{"index": 0, "finish_reason": finish_reason, "message": message}],
        "usage": usage,
    }


def failure(status, message):
    return status, {"error": {"message": message}}


def normal_reply(request):
    return json.dumps(
        {"identify": PERMIT_RULE, "verify": SILENT, "conclude": AS_SOLVED}[
            stage_of(request["messages"][0]["content"])
        ]
    )


class ChatServer:
    """`respond` maps a request to a status, a body and any headers, or to None to drop the connection."""

    key = "sk-not-a-real-key"

    def __init__(self):
        self.requests, self.stopping = [], threading.Event()
        self.respond = lambda request: completion(normal_reply(request))
        self.pages = {}
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                owner.requests.append(request)
                if reply := owner.respond(request):
                    self.send_response(reply[0])
                    self.send_header("Content-Type", "application/json")
                    for name, value in (reply[2] if len(reply) > 2 else {"Retry-After": "0.01"}).items():
                        self.send_header(name, value)
                    self.end_headers()
                    while reply is TRICKLE and not owner.stopping.wait(0.02):
                        self.wfile.write(b" ")
                    self.wfile.write(json.dumps(reply[1]).encode())

            def do_GET(self):
                self.send_response(200 if self.path in owner.pages else 404)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(owner.pages.get(self.path, {})).encode())

            def log_message(self, *args):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128  # the default of 5 drops connections of a fan-out

        self._server = Server(("127.0.0.1", 0), Handler)
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()
