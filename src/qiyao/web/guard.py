"""Who may ask: any page in the user's browser can send requests to a local port."""

from dataclasses import dataclass
from hmac import compare_digest
from importlib.resources import files
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qiyao.readers import limits
from qiyao.web.responses import refusal

_COOKIE = "qiyao_token"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_MOST_JSON_BYTES = 32 * 2**20
_MOST_FILES = {  # of the largest size
    **dict.fromkeys(["/api/extract", "/api/contracts", "/api/uploads/file"], 1),
    **dict.fromkeys(["/api/compare", "/api/compare/docx", "/api/compare/html", "/api/compare/shown"], 2),
}
_LOCKED_PAGE_NEEDS = {"/icon.svg", "/styles/base.css", "/styles/controls.css", "/styles/locked.css"}
_FORM_BYTES = 2**16  # what a multipart form adds to its files


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _locked_page(was_tried: bool) -> Response:
    """It asks for the token."""
    page = (files("qiyao.web") / "static" / "locked.html").read_text("utf-8")
    return HTMLResponse(page.replace('role="alert" hidden', 'role="alert"') if was_tried else page, 401)


@dataclass
class Guard:
    """Without a token, only this computer's own names pass. With one, any name does, if the token comes with it."""

    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._answer(Request(scope)) if scope["type"] == "http" else None
        await (answer or self.app)(scope, receive, send_with_headers)

    def _answer(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        try:
            is_foreign = not self.token and not is_loopback(urlsplit(f"//{host}").hostname or "")
            if is_foreign or (origin is not None and urlsplit(origin).netloc != host):
                return refusal(403, "foreign-origin", "不接受来自其他网站的请求")
        except ValueError:
            return refusal(403, "foreign-origin", "不接受来自其他网站的请求")
        return self._for_token(request) or self._for_size(request)

    def _for_token(self, request: Request) -> Response | None:
        if not (token := self.token):
            return None
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        offered = request.query_params.get("token", ""), request.cookies.get(_COOKIE, ""), bearer
        in_address, *others = (compare_digest(one.encode(errors="replace"), token.encode()) for one in offered)
        if in_address and request.scope["path"] == "/":
            welcome = RedirectResponse("./", 303)
            welcome.set_cookie(_COOKIE, token, httponly=True, samesite="lax")
            return welcome
        if any(others) or request.scope["path"] in _LOCKED_PAGE_NEEDS:
            return None
        if request.scope["path"] in ("/", "/index.html"):
            return _locked_page(was_tried="token" in request.query_params)
        return refusal(401, "unauthorized", "需要口令：请用 qiyao serve 启动时显示的完整地址打开")

    def _for_size(self, request: Request) -> Response | None:
        if "transfer-encoding" in request.headers:
            return refusal(411, "length-required", "请求要带 Content-Length")
        length = int(request.headers.get("content-length", 0))
        if count := _MOST_FILES.get(request.scope["path"]):
            is_too_large = length > count * limits.FILE_BYTES.most + _FORM_BYTES
            return refusal(413, "too-large", limits.FILE_BYTES.refusal) if is_too_large else None
        return refusal(413, "too-large", "请求超过 32 MB 的上限") if length > _MOST_JSON_BYTES else None
