"""A limit on the body of every request.

Django reads a whole body before any view or sign-in check runs, and spools a large one to disk, so its own limits come
too late. These are applied as the body arrives.
"""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from django.urls import reverse

from caregivers.assistant.library.documents.reading import MOST_BATCH_BYTES
from companion.voice.engines.audio import SEGMENT_BYTES, TOO_LONG_TO_HEAR

Application = Callable[[Any, Any, Any], Awaitable[None]]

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
PLAIN = _limit(3 * MEGABYTE, "Go back, and send less at once.")


def limit_bodies(pages: Application) -> Application:
    async def application(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        limit = _limit_for(scope["path"], headers.get(b"content-type", b""))
        # The server has already refused a length that is not a number. A chunked body declares none.
        declared, received = int(headers.get(b"content-length", 0)), 0

        async def receive_within_limit() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if max(declared, received) <= limit.most_bytes:
                return message
            await _refuse(send, limit, for_a_person=b"text/html" in headers.get(b"accept", b""))
            # Django then drops what it has read, and answers nothing.
            return {"type": "http.disconnect"}

        await pages(scope, receive_within_limit, send)

    return application


def _limit_for(path: str, content_type: bytes) -> Limit:
    if path.startswith("/voice/"):
        return SPEECH
    if not content_type.lower().startswith(b"multipart/form-data"):
        return PLAIN
    return LIBRARY if path == reverse("library") else FILE


async def _refuse(send: Any, limit: Limit, *, for_a_person: bool) -> None:
    if for_a_person:
        kind, body = b"text/plain; charset=utf-8", limit.message
    else:
        # The resident's page reads "message", and the API's errors have "detail".
        kind, body = b"application/json", json.dumps({"message": limit.message, "detail": limit.message})
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", kind)]})
    await send({"type": "http.response.body", "body": body.encode()})
