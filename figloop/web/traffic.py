"""Answers a tab's requests for local files, follows its loading, and records what did not arrive."""

from __future__ import annotations

import base64
from urllib.parse import unquote, urlsplit

from figloop.core.errors import ToolError
from figloop.web.pipe import Message, Pipe
from figloop.web.proxy import MAX_BYTES, Proxy
from figloop.web.source import OWN_HOST, Source, is_loopback

_AWAITED = ("Stylesheet", "Image", "Font", "Script", "XHR", "Fetch")
_MAX_MISSING = 1000
_NOT_IN_FOLDER = "not a web asset in the page's folder; for ../ files, serve the site's top folder and give the url"


class Traffic:
    def __init__(self, pipe: Pipe, session: str, frame_id: str, source: Source, proxy: Proxy) -> None:
        self.is_loaded = False
        self.document: Message = {}  # the response that holds the page
        self.navigations = 0
        self.pending: dict[str, str] = {}  # URLs by request
        self.finished: dict[str, str] = {}  # requests by URL
        self.missing: dict[str, str] = {}  # reasons by URL
        self._pipe, self._session, self._frame_id = pipe, session, frame_id
        self._source, self._proxy = source, proxy
        self._served = 0  # bytes

    def handle(self, event: Message) -> None:
        method, params = event["method"], event.get("params", {})
        request = params.get("requestId", "")
        if self._served + self._proxy.carried > MAX_BYTES:
            raise ToolError("TOO_LARGE", f"The page loads over {MAX_BYTES >> 20} MB.", "Give a lighter page.")
        if method == "Fetch.requestPaused":
            self._answer(params)
        elif method == "Network.requestWillBeSent" and params.get("type") in _AWAITED:
            self.pending.setdefault(request, params["request"]["url"])
        elif method == "Network.responseReceived":
            status = params["response"]["status"]
            if params["type"] == "Document" and params.get("frameId") == self._frame_id:
                self.document = params["response"]
            elif status >= 400 and request in self.pending:
                self._miss(self.pending.pop(request), f"HTTP status {status}")
        elif method == "Network.loadingFinished" and request in self.pending:
            self.finished[self.pending.pop(request)] = request
        elif method == "Network.loadingFailed" and request in self.pending:
            url = self.pending.pop(request)
            if not params.get("canceled"):
                self._miss(url, self.failure(url, params["errorText"]).message.rstrip("."))
        elif method == "Page.frameStartedLoading" and params["frameId"] == self._frame_id:
            self.is_loaded = False
        elif method == "Page.frameStoppedLoading" and params["frameId"] == self._frame_id:
            self.is_loaded = True
        elif method == "Page.frameNavigated" and params["frame"]["id"] == self._frame_id:
            self.navigations += 1
            self.pending.clear()
        elif method == "Page.javascriptDialogOpening":
            self._post("Page.handleJavaScriptDialog", accept=params["type"] == "beforeunload")
        elif method == "Inspector.targetCrashed":
            raise ToolError("PAGE_FAILED", "The page crashed, most likely for lack of memory.", "Give a lighter page.")

    def failure(self, url: str, browser_error: str) -> ToolError:
        """The proxy knows why a connection failed, and the browser only that it did."""
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        return self._proxy.failures.get((parts.hostname or "", port)) or ToolError("URL_FAILED", f"{browser_error}.")

    def _answer(self, paused: Message) -> None:
        url, request = paused["request"]["url"], paused["requestId"]
        is_page = paused["resourceType"] == "Document" and paused["frameId"] == self._frame_id
        if is_page:
            self.document = {"url": url}
        if urlsplit(url).hostname == OWN_HOST:
            self._serve(url, request)
            return
        # The proxy cannot tell which document asks, so none from elsewhere may run while loopback is open.
        if paused["resourceType"] == "Document" and self._proxy.allows_loopback and not is_loopback(url):
            if not is_page:
                self._miss(url, "a local page cannot frame another site")
                self._post("Fetch.failRequest", requestId=request, errorReason="Aborted")
                return
            self._proxy.forbid_loopback()
        self._post("Fetch.continueRequest", requestId=request)

    def _serve(self, url: str, request: str) -> None:
        served = self._source.serve(url)
        body, kind = served or (b"", "text/plain")
        if not served:
            self._miss(url, _NOT_IN_FOLDER if self._source.folder else "html has no folder; use path")
        self._served += len(body)
        self._post(
            "Fetch.fulfillRequest",
            requestId=request,
            responseCode=200 if served else 404,
            responseHeaders=[{"name": "Content-Type", "value": kind}],
            body=base64.b64encode(body).decode(),
        )

    def _miss(self, url: str, reason: str) -> None:
        if len(self.missing) < _MAX_MISSING and not url.endswith("/favicon.ico"):
            self.missing.setdefault(unquote(url.removeprefix(f"http://{OWN_HOST}/"))[:100], reason)

    def _post(self, method: str, **params: object) -> None:
        self._pipe.post(method, params, self._session)
