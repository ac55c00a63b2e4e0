"""Keeps passwords, tokens and residents' words off plain HTTP, unless they come from this machine itself."""

from typing import Any

from django.conf import settings
from django.http.request import split_domain_port
from django.urls import reverse
from django.utils.encoding import escape_uri_path, iri_to_uri

from clara_site.monitoring import health
from clara_site.serving.addresses import is_loopback, trust_page_of
from clara_site.serving.raw_asgi import PLAIN_TEXT, Application, Receive, Scope, Send, header, respond
from companion.runtime.sockets import UNAUTHORISED

# Programs ask for these, and a page of instructions must not pass for their answer.
FOR_PROGRAMS = ("/api/", "/metrics", "/voice/")


def guard_plain_http(application: Application) -> Application:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["scheme"] in ("https", "wss"):
            await application(scope, receive, send)
        elif _is_from_this_machine(scope):
            await application(scope, receive, _with_plain_cookies(send))
        elif scope["type"] == "websocket":
            await _close_socket(scope, send)
        else:
            await _answer_harmlessly(application, scope, receive, send)

    return guarded


async def _answer_harmlessly(application: Application, scope: Scope, receive: Receive, send: Send) -> None:
    """Passes on only requests that need no credential and show nothing private, and those without cookies or body."""
    path = scope["path"]
    headers = [(name, value) for name, value in scope["headers"] if name in (b"host", b"accept-encoding")]
    anonymous = {**scope, "headers": headers}
    if scope["method"] not in ("GET", "HEAD"):
        await _refuse(scope, send)
    elif path == health.PATH:
        await application(anonymous, _without_body(receive), send)
    elif path.startswith(FOR_PROGRAMS) or header(scope, "authorization") or _is_from_unknown_proxy(scope):
        await _refuse(scope, send)
    elif settings.CLARA_OWN_CERTIFICATE:
        if not path.startswith((settings.STATIC_URL, reverse("trust"))):
            # Shown in place, so that the page can lead on to the same address over HTTPS.
            anonymous["path"] = reverse("trust")
        await application(anonymous, _without_body(receive), send)
    elif settings.CLARA_LINK_BASE.startswith("https:"):
        await _redirect(scope, send)
    else:
        await _refuse(scope, send)


def _is_from_this_machine(scope: Scope) -> bool:
    if not scope["client"] or not is_loopback(scope["client"][0]):
        return False
    # A container's port forwarder makes every tablet seem to be on loopback, but passes on the host that it asked for.
    return not settings.CLARA_OWN_CERTIFICATE or is_loopback(split_domain_port(header(scope, "host"))[0])


def _is_from_unknown_proxy(scope: Scope) -> bool:
    """A proxy that the server trusts would have made this request count as HTTPS already."""
    return header(scope, "x-forwarded-proto") == "https"


def _without_body(receive: Receive) -> Receive:
    async def receive_nothing() -> Any:
        return {**await receive(), "body": b""}

    return receive_nothing


def _with_plain_cookies(send: Send) -> Send:
    """Safari, and most programs, would not send a secure cookie back to http://localhost."""

    async def send_plain(message: Any) -> None:
        if message["type"] == "http.response.start":
            headers = [
                (name, value.replace(b"; Secure", b"") if name.lower() == b"set-cookie" else value)
                for name, value in message["headers"]
            ]
            message = {**message, "headers": headers}
        await send(message)

    return send_plain if settings.SESSION_COOKIE_SECURE else send


async def _close_socket(scope: Scope, send: Send) -> None:
    """Nothing is read. A page that was left open answers this code by loading again, and so finds the instructions."""
    if settings.CLARA_OWN_CERTIFICATE and header(scope, "origin") and not header(scope, "authorization"):
        await send({"type": "websocket.accept"})
    await send({"type": "websocket.close", "code": UNAUTHORISED})


async def _redirect(scope: Scope, send: Send) -> None:
    query = "?" + scope["query_string"].decode("latin-1") if scope["query_string"] else ""
    location = iri_to_uri(settings.CLARA_LINK_BASE + escape_uri_path("/" + scope["path"].lstrip("/"))) + query
    await respond(send, 301, {"location": location})


async def _refuse(scope: Scope, send: Send) -> None:
    if _is_from_unknown_proxy(scope):
        advice = f"If {scope['client'][0]} is your HTTPS proxy, add that address to FORWARDED_ALLOW_IPS."
    elif settings.CLARA_OWN_CERTIFICATE:
        link = settings.CLARA_LINK_BASE
        advice = f"Use {link}/, with the certificate from {trust_page_of(link)}"
    else:
        advice = "Use HTTPS. A proxy must send X-Forwarded-Proto."
    text = f"If you need someone, press your call bell or call out.\n\nClara takes nothing over plain HTTP. {advice}\n"
    await respond(send, 403, {"content-type": PLAIN_TEXT, "connection": "close"}, text)
