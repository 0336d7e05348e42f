"""What a page can reach. Every server is the test's own, on loopback, and every name is resolved by a stand-in."""

import codecs
import contextlib
import http.server
import socket
import tempfile
import threading
import time
from pathlib import Path

import pytest

from figloop.core.download import Network
from figloop.core.errors import ToolError
from figloop.web import browser, page, pipe, tailwind
from figloop.web.capture import capture
from figloop.web.page import open_page
from figloop.web.source import Source
from tests.support.harness import ROOT, require_browser, wait_until

PUBLIC = "93.184.216.34"  # never dialled: the stand-in connects to the test's server
NAMES = {"site.example": PUBLIC, "rebound.example": "127.0.0.1", "localhost": "127.0.0.1", "127.0.0.1": "127.0.0.1"}


class Server(http.server.ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.connections = {}, 0
        self.url = f"http://127.0.0.1:{self.server_port}"

    def verify_request(self, *_):
        self.connections += 1
        return True

    def handle_error(self, *_):
        pass


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.pages.get(self.path, (404, {}, "Not here"))
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class Web:
    """`site` is the page's server, also under a public name. `other` is a second service of this machine."""

    def __init__(self, site, other):
        self.site, self.other, self.asked = site, other, set()

    def resolve(self, host, _port):
        self.asked.add(host)
        if host not in NAMES:
            raise OSError("no such name")
        return [NAMES[host]]

    def connect(self, address, timeout):
        port = self.site.server_port if address[0] == PUBLIC else address[1]
        assert port in (self.site.server_port, self.other.server_port)
        return socket.create_connection(("127.0.0.1", port), timeout)

    def text(self, wait=0, is_cancelled=lambda: False, **arguments):
        network = Network(self.resolve, self.connect)
        with open_page(Source.of(arguments), wait=wait, network=network, is_cancelled=is_cancelled) as opened:
            self.notes = " ".join(opened.notes)
            return opened.evaluate("document.body.innerText")

    def refusal(self, **arguments):
        with pytest.raises(ToolError) as raised:
            self.text(**arguments)
        return raised.value

    def reaching_other(self):
        url = self.other.url
        return f"""<p>Hi</p><img src={url}/a><iframe src={url}/b></iframe><link rel=preconnect href={url}>
        <img src=http://rebound.example:{self.other.server_port}/c><script>new WebSocket("ws{url[4:]}");
        new SharedWorker(URL.createObjectURL(new Blob(['fetch("{url}/d")']))); open("{url}/e")</script>"""


def processes_in(folder):
    found = []
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [command] * (bytes(folder) in command.read_bytes())
    return found


@pytest.fixture
def web(tmp_path_factory, monkeypatch):
    require_browser()
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for name in ("FIGLOOP_LOCAL_URLS", "FIGLOOP_NO_URLS"):
        monkeypatch.delenv(name, raising=False)
    with Server() as site, Server() as other:
        for server in (site, other):
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield Web(site, other)
        site.shutdown()
        other.shutdown()
    wait_until(lambda: not processes_in(scratch), "the browser's end")
    assert not list(scratch.iterdir())


def test_a_public_page_reaches_nothing_local_and_the_browser_asks_for_nothing(web):
    web.site.pages["/"] = (200, {}, web.reaching_other() + "<form><input name=email><input type=password></form>")
    assert web.text(url="http://site.example/", wait=0.5).strip() == "Hi"
    assert web.other.connections == 0
    assert web.asked <= set(NAMES)


def test_html_reaches_loopback_only_by_the_setting(web, monkeypatch):
    web.text(html=web.reaching_other(), wait=0.3)
    assert web.other.connections == 0 and "not a public address" in web.notes
    monkeypatch.setenv("FIGLOOP_LOCAL_URLS", "1")
    web.text(html=web.reaching_other())
    assert web.other.connections


def test_a_local_page_reaches_loopback_but_not_the_bridge(web, monkeypatch):
    web.site.pages["/"] = (200, {}, web.reaching_other())
    monkeypatch.setenv("FIGLOOP_PORT", str(web.other.server_port))
    web.text(url=web.site.url, wait=0.3)
    assert "figloop's own" in web.refusal(url=web.other.url).message
    assert web.other.connections == 0
    monkeypatch.delenv("FIGLOOP_PORT")
    web.text(url=f"localhost:{web.site.server_port}")
    assert web.other.connections


@pytest.mark.parametrize(
    "local", [(302, {"Location": "http://site.example/far"}, ""), (200, {}, "Hi<iframe src=http://site.example/far>")]
)
def test_a_local_page_lends_loopback_to_no_other_site(web, local):
    web.site.pages.update({"/": local, "/far": (200, {}, web.reaching_other())})
    assert "Hi" in web.text(url=web.site.url, wait=0.3)
    assert web.other.connections == 0


def test_a_public_name_does_not_lead_to_loopback(web):
    web.site.pages["/"] = (302, {"Location": web.other.url}, "")
    assert web.refusal(url="http://site.example/").code == "URL_REFUSED"
    assert web.refusal(url=f"http://rebound.example:{web.other.server_port}/").code == "URL_REFUSED"
    assert web.other.connections == 0


def test_webrtc_sends_no_datagram(web):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        port = listener.getsockname()[1]
        script = f"""c = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{port}"}}]}});
        c.createDataChannel("a"); c.onicecandidate = (e) => document.body.append(e.candidate ? "candidate" : "done");
        c.setLocalDescription()"""
        assert web.text(html=f"<body><script>{script}</script>", wait=0.5) == "done"
        with pytest.raises(BlockingIOError):
            listener.recv(100)


def test_no_urls_leaves_files_and_text(web, monkeypatch):
    monkeypatch.setenv("FIGLOOP_NO_URLS", "1")
    assert web.refusal(url=web.site.url).code == "URL_REFUSED"
    assert web.text(html="Hi<img src=http://site.example/a.png>") == "Hi"
    assert not web.asked and "FIGLOOP_NO_URLS" in web.notes


def test_a_file_gets_only_web_assets_of_its_own_folder(web, tmp_path):
    (tmp_path / "site").mkdir()
    for name in ("outside.css", "site/own.css", "site/keys.json", "site/.hidden.css"):
        (tmp_path / name).write_text(f"[{name}]")
    (tmp_path / "site/link.css").symlink_to(tmp_path / "outside.css")
    urls = ["own.css", "keys.json", ".hidden.css", "link.css", "..%2foutside.css", (tmp_path / "outside.css").as_uri()]
    script = f"for (const url of {urls}) fetch(url).then((r) => r.text()).then((text) => document.body.append(text))"
    (tmp_path / "site/index.html").write_text(f"<body><script>{script}</script>")
    assert web.text(path=tmp_path / "site") == "[site/own.css]"


@pytest.mark.parametrize(
    "data",
    [
        "<p>Café €".encode(),
        codecs.BOM_UTF8 + "<p>Café €\r\n".encode(),
        "<p>Café €".encode("utf-16"),
        "<meta charset=windows-1252><p>Café €".encode("cp1252"),
    ],
)
def test_files_in_other_encodings(web, tmp_path, data):
    (tmp_path / "a page.html").write_bytes(data)
    assert web.text(path=tmp_path / "a page.html") == "Café €"


def test_what_is_no_page_is_refused_with_the_cause(web):
    web.site.pages["/zip"] = (200, {"Content-Disposition": "attachment; filename=a.zip"}, "x")
    assert "download" in web.refusal(url=web.site.url + "/zip").message
    assert "404" in web.refusal(url=web.site.url + "/gone").message
    assert web.text(html='<style>.p-4{padding:1rem}</style><p class="p-4 text-sm">Hi<script>alert(1)</script>') == "Hi"


CARD = '<style>.glow{color:red}</style><p class="glow flex p-4 text-xl font-bold bg-sky-500">Hi</p>'


def test_tailwind_classes_without_a_stylesheet_get_the_pinned_compiler(web, monkeypatch):
    compiler = ROOT / "tests/node_modules/@tailwindcss/browser/dist/index.global.js"
    if not compiler.exists():
        pytest.skip("Run npm ci in tests/ for Tailwind's compiler.")
    headers = {"Content-Type": "text/javascript; charset=utf-8", "Access-Control-Allow-Origin": "*"}
    web.site.pages["/tailwind.js"] = (200, headers, compiler.read_text(encoding="utf-8"))
    monkeypatch.setattr(tailwind, "COMPILER", "http://site.example/tailwind.js")
    with open_page(Source.of({"html": CARD}), network=Network(web.resolve, web.connect)) as opened:
        assert opened.evaluate("getComputedStyle(document.querySelector('p')).padding") == "16px"
        assert opened.notes == [tailwind.NOTE]
    web.site.pages["/tailwind.js"] = (200, headers, compiler.read_text(encoding="utf-8") + ";")
    assert web.refusal(html=CARD).code == "NO_STYLESHEET"


def test_classes_that_stay_unstyled_are_refused_with_the_next_step(web, monkeypatch):
    monkeypatch.setattr(tailwind, "COMPILER", "http://site.example/gone.js")
    refusal = web.refusal(html='<p class="p-4 text-sm">Hi</p>')
    assert (refusal.code, "p-4 text-sm" in refusal.message) == ("NO_STYLESHEET", True)
    assert "Tailwind could not be loaded" in refusal.hint
    web.asked.clear()
    assert "site.css" in web.refusal(html=f"<link rel=stylesheet href=site.css>{CARD}").message
    monkeypatch.setenv("FIGLOOP_NO_URLS", "1")
    assert (web.refusal(html=CARD).code, web.asked) == ("NO_STYLESHEET", set())


def test_classes_that_another_site_styles_get_no_tailwind(web, monkeypatch):
    monkeypatch.setattr(tailwind, "COMPILER", "http://site.example/gone.js")
    web.site.pages["/a.css"] = (200, {"Content-Type": "text/css"}, ".p-4{padding:1px}.flex{display:flex}")
    assert (web.text(html=f"<link rel=stylesheet href=http://site.example/a.css>{CARD}"), web.notes) == ("Hi", "")


def test_a_page_that_takes_all_memory_is_refused(web):
    hoard = "<script>const kept = []; for (;;) kept.push(new Array(4e6).fill(1.5));</script>"
    assert "memory" in web.refusal(html=hoard).message


def test_limits_and_cancelling_leave_no_browser(web, monkeypatch):
    endless = "<script>for (;;);</script>"
    at = time.monotonic() + 1
    assert web.refusal(html=endless, is_cancelled=lambda: time.monotonic() > at).code == "CANCELLED"
    monkeypatch.setattr(page, "MAX_ELEMENTS", 100)
    assert web.refusal(html="<p>a" * 101).code == "TOO_LARGE"
    monkeypatch.setattr(pipe, "MAX_SECONDS", 2)
    assert "2 s" in web.refusal(html=endless).message


@pytest.mark.parametrize("url", ["file:///a.html", "chrome://version", "javascript:go()", "http://a\\@localhost", ""])
def test_only_web_urls(url):
    with pytest.raises(ToolError, match="Only http"):
        Source.of({"url": url})


def test_without_a_browser_the_error_says_what_to_install(monkeypatch):
    monkeypatch.delenv("FIGLOOP_BROWSER", raising=False)
    monkeypatch.setattr(browser, "usual_places", lambda _: [])
    with pytest.raises(ToolError) as raised:
        browser.find_browser()
    assert "Install Chrome" in raised.value.hint


def test_it_waits_for_a_script_that_moves_on_and_fetches_its_content(web):
    app = "<body>Loading<script>fetch('/data').then((r) => r.text()).then((t) => document.body.innerText = t)</script>"
    pages = {"/": "<script>location = '/app'</script>", "/app": app, "/data": "Ready"}
    web.site.pages.update({path: (200, {}, body) for path, body in pages.items()})
    assert web.text(url=web.site.url) == "Ready"


@pytest.mark.parametrize("url", ["0.0.0.0:3000/a", "http://0.0.0.0:3000/a"])
def test_the_address_that_a_dev_server_prints_means_this_machine(url):
    assert Source.of({"url": url}).url == "http://127.0.0.1:3000/a"


def test_relative_links_of_a_page_on_this_machine_are_left_out(web):
    web.site.pages["/"] = (200, {}, '<p><a href="/plans">Plans</a> or <a href="mailto:a@b.test">mail</a>')
    with open_page(Source.of({"url": web.site.url}), network=Network(web.resolve, web.connect)) as opened:
        texts = [layer.text for layer in capture(opened).design.walk() if layer.text]
    assert {run.font.link for text in texts for run in text.runs} == {"", "mailto:a@b.test"}


def test_a_picture_that_a_script_made_is_read(web):
    html = "<img><script>document.images[0].src = URL.createObjectURL(new Blob(['GIF89a']))</script>"
    with open_page(Source.of({"html": html}), network=Network(web.resolve, web.connect)) as opened:
        assert opened.resource(opened.evaluate("document.images[0].src")) == b"GIF89a"
