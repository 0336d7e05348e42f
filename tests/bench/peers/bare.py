"""The floor for a standard-library bridge: each stdin line goes to a long-poll, and its echo to stdout."""

import json
import os
import queue
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

commands = {"/direct": queue.SimpleQueue(), "/sandbox": queue.SimpleQueue()}


def reply(request_id, result):
    print(json.dumps({"jsonrpc": "2.0", "id": request_id, "result": result}), flush=True)


class Echo(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if body:
            reply(json.loads(body)["id"], {"content": [{"type": "text", "text": "1"}]})
        command = commands[self.path].get()
        head = f"HTTP/1.1 200 OK\r\nAccess-Control-Allow-Origin: *\r\nContent-Length: {len(command)}\r\n\r\n"
        self.wfile.write(head.encode() + command)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(os.environ["BARE_PORT"])), Echo)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["method"] == "tools/call":
            commands["/" + message["params"]["name"]].put(line)
        elif "id" in message:
            reply(message["id"], {"tools": []})
    os._exit(0)
