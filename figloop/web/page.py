"""A web page, open in a browser of its own."""

from __future__ import annotations

import base64
import contextlib
import functools
import json
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

from figloop.core.download import SYSTEM_NETWORK, Network, refuse_if_forbidden
from figloop.core.errors import ToolError
from figloop.core.results import some_of
from figloop.web import tailwind
from figloop.web.browser import launch
from figloop.web.pipe import Message, Pipe
from figloop.web.proxy import Proxy
from figloop.web.source import MAX_ASSET_BYTES, OWN_HOST, Source, is_loopback
from figloop.web.traffic import Traffic

DEFAULT_WIDTH = 1280
DEFAULT_HEIGHT = 900
MAX_ELEMENTS = 30_000
LOAD_SECONDS = 15.0
SETTLE_SECONDS = 4.0
_COVERED = "What looks like a loading screen still covers the page. If it goes later, pass wait."


@functools.cache
def _in_page_source() -> str:
    """The modules of in_page/, joined into one scope."""
    paths = sorted(Path(__file__).with_name("in_page").glob("*.js"))
    return re.sub(r"(?m)^import .*|^export ", "", "".join(path.read_text(encoding="utf-8") for path in paths))


@contextlib.contextmanager
def open_page(
    source: Source,
    width: int = DEFAULT_WIDTH,
    scheme: str = "light",
    *,
    height: int = DEFAULT_HEIGHT,
    wait: float = 0,
    is_cancelled: Callable[[], bool] = lambda: False,
    network: Network = SYSTEM_NETWORK,
) -> Iterator[Page]:
    """Gives the page loaded and at rest. `wait` is extra seconds after loading."""
    if source.document is None:
        refuse_if_forbidden("Give the page as path or html.")
    is_local = source.document is None and is_loopback(source.url)
    with contextlib.closing(Proxy(network, is_local)) as proxy, launch(is_cancelled) as pipe:
        page = Page(pipe, proxy, source, scheme, height, wait)
        page.load(width)
        yield page


class Page:
    def __init__(self, pipe: Pipe, proxy: Proxy, source: Source, scheme: str, height: int, wait: float) -> None:
        self.title, self.is_fragment = "", source.is_fragment
        self.width, self.height = 0, height
        self._pipe, self._source, self._wait = pipe, source, wait
        self._has_added_styles = self._is_covered = False
        self._worlds: dict[int, int] = {}
        route = {"proxyServer": f"socks5://127.0.0.1:{proxy.port}", "proxyBypassList": "<-loopback>"}
        context = pipe.send("Target.createBrowserContext", route)
        pipe.send("Browser.setDownloadBehavior", {"behavior": "deny", **context})
        self.frame_id: str = pipe.send("Target.createTarget", {"url": "about:blank", **context})["targetId"]
        self._session = pipe.send("Target.attachToTarget", {"targetId": self.frame_id, "flatten": True})["sessionId"]
        self._traffic = Traffic(pipe, self._session, self.frame_id, source, proxy)
        pipe.on_event = self._traffic.handle
        media = {"prefers-color-scheme": scheme, "prefers-reduced-motion": "reduce"}
        self.send("Fetch.enable", {"patterns": [{"urlPattern": f"*://{OWN_HOST}/*"}, {"resourceType": "Document"}]})
        self.send("Page.enable")
        buffers = {"maxTotalBufferSize": 4 * MAX_ASSET_BYTES, "maxResourceBufferSize": MAX_ASSET_BYTES}
        self.send("Network.enable", buffers)
        self.send("Network.setBypassServiceWorker", {"bypass": True})
        self.send("Emulation.setEmulatedMedia", {"features": [{"name": k, "value": v} for k, v in media.items()]})

    @property
    def notes(self) -> list[str]:
        """What was added, and what did not load, by reason."""
        urls: dict[str, list[str]] = {}
        late = dict.fromkeys(self._traffic.pending.values(), "too slow")
        for url, reason in (late | self._traffic.missing).items():
            urls.setdefault(reason, []).append(url[:100])
        missing = [f"Not loaded ({reason}): {some_of(some, 3)}." for reason, some in urls.items()]
        return [tailwind.NOTE] * self._has_added_styles + [_COVERED] * self._is_covered + missing[:8]

    def send(self, method: str, params: Message | None = None) -> Message:
        return self._pipe.send(method, params, self._session)

    def _world(self) -> int:
        """The id of the page's isolated world, whose built-ins the page cannot replace. Each navigation ends it."""
        navigation = self._traffic.navigations
        if navigation not in self._worlds:
            made = self.send("Page.createIsolatedWorld", {"frameId": self.frame_id, "worldName": "figloop"})
            self._worlds[navigation] = made["executionContextId"]
        return self._worlds[navigation]

    def evaluate(self, script: str) -> Any:
        return self._value_of("Runtime.evaluate", {"expression": script, "contextId": self._world()})

    def run(self, function: str, *arguments: Any) -> Any:
        """Calls a function of in_page/."""
        return self.evaluate(f"(() => {{{_in_page_source()}\nreturn {function}(...{json.dumps(arguments)});}})()")

    def run_on(self, backend_id: int, function: str, *arguments: Any) -> Any:
        """The function's first argument is the element with this id, which may lie in a closed shadow root."""
        element = self.send("DOM.resolveNode", {"backendNodeId": backend_id, "executionContextId": self._world()})
        declaration = f"function () {{{_in_page_source()}\nreturn {function}(this, ...{json.dumps(arguments)});}}"
        call = {"objectId": element["object"]["objectId"], "functionDeclaration": declaration}
        return self._value_of("Runtime.callFunctionOn", call)

    def wheel_listeners(self) -> set[int]:
        """The backend ids of the nodes on which a script listens to the mouse wheel."""
        # Asked through the isolated world, Chromium can crash later on. A page cannot replace `document`.
        document = self.send("Runtime.evaluate", {"expression": "document"})["result"]
        found = self.send(
            "DOMDebugger.getEventListeners", {"objectId": document["objectId"], "depth": -1, "pierce": True}
        )
        return {one.get("backendNodeId", 0) for one in found["listeners"] if one["type"] in ("wheel", "mousewheel")}

    def _value_of(self, method: str, params: Message) -> Any:
        answer = self.send(method, {**params, "returnByValue": True, "awaitPromise": True})
        if details := answer.get("exceptionDetails"):
            reason = details.get("exception", {}).get("description") or details["text"]
            raise ToolError("PAGE_FAILED", f"Cannot read the page: {reason[:300]}", "Try a simpler part of it.")
        return answer["result"].get("value")

    def resource(self, url: str) -> bytes | None:
        """The bytes that the page loaded from a URL. No new request leaves the browser."""
        try:
            if url.startswith("blob:"):
                url = self.run("readBlob", url) or ""
            if url.startswith("data:"):
                kind, _, text = url.partition(",")
                data = unquote_to_bytes(text)
                return base64.b64decode(data + b"==") if kind.lower().endswith("base64") else data
            url = url.partition("#")[0]
            if url.startswith(f"http://{OWN_HOST}/"):
                served = self._source.serve(url)
                return served[0] if served else None
            if request := self._traffic.finished.get(url):
                answer = self.send("Network.getResponseBody", {"requestId": request})
            else:
                answer = self.send("Page.getResourceContent", {"frameId": self.frame_id, "url": url})
            body: str = answer["body" if request else "content"]
            return base64.b64decode(body) if answer["base64Encoded"] else body.encode(errors="replace")
        except ValueError:
            return None
        except ToolError as error:
            if error.code == "BROWSER_REFUSED" or url.startswith("blob:"):
                return None
            raise

    def screenshot(self, box: tuple[float, float, float, float], scale: float, transparent: bool = False) -> bytes:
        """A PNG of a box of the page: x, y, width and height."""
        clip = dict(zip(("x", "y", "width", "height"), box), scale=scale)
        is_beyond = box[0] + box[2] > self.width or box[1] + box[3] > self.height
        if is_beyond:
            self.run("stopTransitions")
        backdrop = {"color": {"r": 0, "g": 0, "b": 0, "a": 0}} if transparent else {}
        self.send("Emulation.setDefaultBackgroundColorOverride", backdrop)
        options = {"clip": clip, "captureBeyondViewport": is_beyond, "optimizeForSpeed": True}
        return base64.b64decode(self.send("Page.captureScreenshot", options)["data"])

    def load(self, width: int) -> None:
        """Loads the page anew, since scripts and `srcset` choose by the width that they first see."""
        self._pipe.restart_clock()
        if self.width:
            self.send("Page.navigate", {"url": "about:blank"})  # or a URL with a hash would only scroll
        self.width = width
        metrics = {"width": width, "height": self.height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", metrics)
        traffic = self._traffic
        before = traffic.navigations
        answer = self.send("Page.navigate", {"url": self._source.url})
        if answer.get("errorText"):
            raise self._not_opened("it is a download" if answer.get("isDownload") else answer["errorText"])
        self._pipe.wait(lambda: traffic.navigations > before and traffic.is_loaded, LOAD_SECONDS)
        self._pipe.wait(lambda: False, self._wait)
        state = self._settle()
        if traffic.document.get("status", 0) >= 400 or state["url"].startswith("chrome-error:"):
            raise self._not_opened("the page did not arrive")
        lacks_sheet = any(re.search(r"\.css\b", url) and not re.search("font|icon", url) for url in traffic.missing)
        self._has_added_styles = tailwind.add_missing_styles(self, self._source.document is None, lacks_sheet)
        if self._has_added_styles:
            state = self._settle()
        self.title, self._is_covered = state["title"], state["isCovered"]

    def _settle(self) -> Message:
        """Goes round until no request is open, no script adds elements and no loading screen shows, or time is up."""
        traffic = self._traffic
        end = time.monotonic() + SETTLE_SECONDS
        while True:
            navigations, is_last = traffic.navigations, time.monotonic() > end
            try:
                state: Message = self.run("settle", MAX_ELEMENTS)
            except ToolError as error:
                if error.code != "BROWSER_REFUSED" or is_last:
                    raise
                state = {"isChanging": True}  # a script has sent the tab to another page
            if state.get("isTooLarge"):
                raise ToolError("TOO_LARGE", f"The page has over {MAX_ELEMENTS:,} elements.", "Give a shorter page.")
            is_busy = traffic.pending or not traffic.is_loaded or traffic.navigations != navigations
            if is_last or not (is_busy or state["isChanging"] or state["isBlank"] or state["isCovered"]):
                return state
            self._pipe.wait(lambda: traffic.is_loaded and not traffic.pending, end - time.monotonic())
            self._pipe.wait(lambda: False, 0.05)

    def _not_opened(self, browser_error: str) -> ToolError:
        document = self._traffic.document
        status = document.get("status", 0)
        reason = f"HTTP status {status}" if status >= 400 else browser_error
        failure = self._traffic.failure(document.get("url", self._source.url), reason)
        hint = (
            "Check the URL, and that its server runs. The browser has no log-ins: save such a page, and give its path."
        )
        return ToolError(failure.code, f"{self._source.label} did not open. {failure.message}", failure.hint or hint)
