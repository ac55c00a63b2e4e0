"""The yardstick: a bare Channels consumer that makes two reads and two writes, on Clara's database settings."""

from typing import Any

import django
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.routing import URLRouter
from django.urls import path

django.setup()

from companion.models import Conversation, Turn  # noqa: E402
from companion.runtime.threads import run_in_database  # noqa: E402


def read_and_write(resident_id: int, text: str) -> None:
    conversation = Conversation.objects.filter(resident=resident_id).order_by("pk")[0]
    said = Turn.objects.filter(resident=resident_id, speaker=Turn.Speaker.RESIDENT)
    list(said.order_by("-at").values_list("text")[:20])
    for speaker in (Turn.Speaker.RESIDENT, Turn.Speaker.CLARA):
        Turn.objects.create(conversation=conversation, resident_id=resident_id, speaker=speaker, text=text)


class Bare(AsyncJsonWebsocketConsumer):
    """As Channels' manual has it, which gives up the connection after each call."""

    channel_layer_alias = "none"

    async def receive_json(self, content: Any, **options: Any) -> None:
        await self.store(self.scope["url_route"]["kwargs"]["resident"], content["text"])
        await self.send_json({"type": "reply", "to": content["id"], "text": content["text"]})

    async def store(self, resident_id: int, text: str) -> None:
        await database_sync_to_async(read_and_write)(resident_id, text)


class Tuned(Bare):
    """A harder yardstick, which keeps its connections as Clara does."""

    async def store(self, resident_id: int, text: str) -> None:
        await run_in_database(read_and_write, resident_id, text)


routes: list[Any] = [path("bare/<int:resident>/", Bare.as_asgi()), path("tuned/<int:resident>/", Tuned.as_asgi())]  # type: ignore[arg-type]
application = URLRouter(routes)
