"""A limit on the body of every request.

Django reads a whole body before any view or sign-in check runs, and spools a large one to disk, so its own limits come
too late. These are applied as the body arrives.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import db
from django.http import parse_cookie
from django.urls import reverse

from caregivers.accounts.sockets import user_in_browser
from caregivers.assistant.library.documents.reading import MOST_BATCH_BYTES
from clara_site.serving.raw_asgi import PLAIN_TEXT, Application, Receive, Scope, Send, header, respond
from companion.runtime.threads import run_read_only
from companion.voice.engines.audio import SEGMENT_BYTES, TOO_LONG_TO_HEAR

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limit:
    most_bytes: int
    message: str


def _limit(most_bytes: int, advice: str) -> Limit:
    return Limit(most_bytes, f"That is over the limit of {most_bytes // MEGABYTE} MB, so nothing was saved. {advice}")


# Speech stays in memory and off the disk, because FILE_UPLOAD_MAX_MEMORY_SIZE is no smaller than a segment.
SPEECH = Limit(SEGMENT_BYTES, TOO_LONG_TO_HEAR)
LIBRARY = _limit(MOST_BATCH_BYTES, "Go back, and add fewer documents at once.")
# Well above the limit of any one file, so that a file that is a little too large is refused by its own form.
FILE = _limit(64 * MEGABYTE, "Go back, and choose a smaller file.")
LIBRARY_SIGNED_OUT = _limit(FILE.most_bytes, "Sign in as a manager, and add the documents again.")
PLAIN = _limit(3 * MEGABYTE, "Go back, and send less at once.")


def limit_bodies(pages: Application) -> Application:
    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        limit = await _limit_for(scope)
        # The server has already refused a length that is not a number. A chunked body declares none.
        declared, received = int(header(scope, "content-length") or 0), 0

        async def receive_within_limit() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if max(declared, received) <= limit.most_bytes:
                return message
            await _refuse(scope, send, limit)
            # Django then drops what it has read, and answers nothing.
            return {"type": "http.disconnect"}

        await pages(scope, receive_within_limit, send)

    return application


async def _limit_for(scope: Scope) -> Limit:
    if scope["path"].startswith("/voice/"):
        return SPEECH
    if not header(scope, "content-type").lower().startswith("multipart/form-data"):
        return PLAIN
    if scope["path"] != reverse("library"):
        return FILE
    # Django meets the same fault a moment later, and shows its own page for it.
    with suppress(db.Error):
        user = await run_read_only(user_in_browser, parse_cookie(header(scope, "cookie")))
        if user and user.is_manager:
            return LIBRARY
    return LIBRARY_SIGNED_OUT


async def _refuse(scope: Scope, send: Send, limit: Limit) -> None:
    if "text/html" in header(scope, "accept"):
        kind, body = PLAIN_TEXT, limit.message
    else:
        # The resident's page reads "message", and the API's errors have "detail".
        kind, body = "application/json", json.dumps({"message": limit.message, "detail": limit.message})
    await respond(send, 413, {"content-type": kind}, body)
