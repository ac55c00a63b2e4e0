import json

import pytest
from asgiref.sync import async_to_sync

from clara_site.serving.body_limits import MEGABYTE, limit_bodies
from tests.factories import StaffFactory

MULTIPART = "multipart/form-data; boundary=x"


async def post(path, content_type, megabytes, *, declared, accept="*/*", cookie=""):
    """Gives the megabytes that were taken from the client, and what was sent back."""
    headers = {"content-type": content_type, "accept": accept, "cookie": cookie}
    if declared:
        headers["content-length"] = str(megabytes * MEGABYTE)
    chunk, taken, sent = bytes(MEGABYTE), 0, []

    async def receive():
        nonlocal taken
        taken += 1
        return {"type": "http.request", "body": chunk, "more_body": taken < megabytes}

    async def send(message):
        sent.append(message)

    async def pages(scope, receive, send):
        while (await receive()).get("more_body"):
            pass

    scope = {"path": path, "headers": [(name.encode(), value.encode()) for name, value in headers.items()]}
    await limit_bodies(pages)(scope, receive, send)
    return taken, sent


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("path", "content_type", "limit"),
    [
        ("/api/v1/notes/", "application/x-www-form-urlencoded", 3),
        ("/portal/ask/library/", "application/json", 3),
        ("/voice/hear/", MULTIPART, 5),
        ("/api/v1/library/", MULTIPART, 64),
    ],
)
async def test_a_body_is_refused_as_soon_as_it_is_known_to_be_over_its_limit(path, content_type, limit, declared):
    assert await post(path, content_type, limit, declared=declared) == (limit, [])

    taken, (start, body) = await post(path, content_type, limit + 100, declared=declared)
    assert (taken, start["status"]) == (1 if declared else limit + 1, 413)
    assert json.loads(body["body"])["message"]


async def test_a_browser_is_told_the_limit_in_plain_words():
    _, (_, body) = await post("/portal/residents/", MULTIPART, 65, declared=True, accept="text/html,*/*")

    assert body["body"].startswith(b"That is over the limit of 64 MB, so nothing was saved.")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("role", "limit"), [("manager", 500), ("nurse", 64), (None, 64)])
def test_only_a_signed_in_manager_can_send_the_library_its_largest_batch(client, home, role, limit):
    if role:
        client.force_login(StaffFactory(role=role))
    cookie = f"sessionid={client.session.session_key}"

    taken, (start, body) = async_to_sync(post)("/portal/ask/library/", MULTIPART, 600, declared=False, cookie=cookie)

    assert (taken, start["status"]) == (limit + 1, 413)
    assert (b"Sign in as a manager" in body["body"]) == (role != "manager")
