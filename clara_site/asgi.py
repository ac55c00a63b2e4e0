import os
import warnings
from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clara_site.settings")
# WhiteNoise's files are small, and Django reads them well enough in a thread.
warnings.filterwarnings("ignore", message="StreamingHttpResponse must consume synchronous iterators")
pages = get_asgi_application()

# These need the apps, which the line above loads.
from caregivers.alerts.sockets import BoardSocket  # noqa: E402
from caregivers.circles.sockets import LoungeSocket, PanelSocket  # noqa: E402
from clara_site.background.loops import lifespan  # noqa: E402
from clara_site.serving.body_limits import limit_bodies  # noqa: E402
from companion.chat.sockets import ChatSocket  # noqa: E402
from moderator.sockets import add_circles_to_chat  # noqa: E402

add_circles_to_chat()


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


SOCKETS: dict[str, Any] = {
    r"^ws/chat/$": ChatSocket.as_asgi(),
    r"^ws/board/$": BoardSocket.as_asgi(),
    r"^ws/circles/(?P<pk>\d{1,18})/$": PanelSocket.as_asgi(),
    r"^ws/circles/(?P<pk>\d{1,18})/lounge/$": LoungeSocket.as_asgi(),
    r"": no_such_socket,
}
routes: list[Any] = [re_path(pattern, socket) for pattern, socket in SOCKETS.items()]

application = ProtocolTypeRouter({"http": limit_bodies(pages), "websocket": URLRouter(routes), "lifespan": lifespan})
