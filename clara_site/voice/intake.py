"""Keeps audio off the disk. Django reads a whole body before any view runs, and spools a large one to a file."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from companion.providers.speech_audio import SEGMENT_BYTES

Application = Callable[[Any, Any, Any], Awaitable[None]]

TOO_LONG = "That was more than I can take in at once. Please say it again, a little at a time."


def limit_audio(pages: Application) -> Application:
    """What passes stays in memory, because FILE_UPLOAD_MAX_MEMORY_SIZE is no smaller than a segment."""

    async def application(scope: Any, receive: Any, send: Any) -> None:
        size = 0

        async def receive_within_limit() -> Any:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size <= SEGMENT_BYTES:
                return message
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": json.dumps({"message": TOO_LONG}).encode()})
            # Django then drops what it has read, and answers nothing.
            return {"type": "http.disconnect"}

        is_voice = scope["path"].startswith("/voice/")
        await pages(scope, receive_within_limit if is_voice else receive, send)

    return application
