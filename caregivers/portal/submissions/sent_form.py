"""A form as a browser sent it, known by the signed token that every form on a staff page carries.

The token says who the form was drawn for and on which page, which is still known after their session has ended.
"""

import json
import re
import secrets
from dataclasses import dataclass
from functools import cached_property

from django.core import signing
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from caregivers.models.submissions import UnsavedForm
from caregivers.portal.forms import OPENED_WITH, fingerprint
from companion.core.text.plain import storable

TOKEN = "form_token"
# Which kept form the page was filled in from.
RESTORED = "form_restored"
# Where the form would have gone, when it is sent only to be kept.
ACTION = "form_action"
STAFF_PAGES = ("/portal/", "/admin/")
MOST_KEPT_CHARACTERS = 500_000

_MACHINERY = ("csrfmiddlewaretoken", TOKEN, RESTORED, ACTION)
# An outside channel's address holds its password.
_SECRET = re.compile(r"password|^code$|^address$")
# Hidden fields and buttons whose values are words that nobody typed. The admin's begin with an underscore.
_NOT_TYPED = re.compile(rf"^(_|{OPENED_WITH})|^(action|from|kind|next|paused|present_photo|step)$")
_RESIDENTS_PAGE = re.compile(r"/(?:portal/residents|admin/companion/resident)/(\d{1,18})/")


def make_token(request: HttpRequest) -> str:
    """New each time, so that the same words typed into a freshly loaded form count as a new entry."""
    # A form that is shown again with its errors may be at an address that only takes posts.
    sent = SentForm.of(request)
    page = sent.page if sent else request.get_full_path()
    return signing.dumps([request.user.pk, page, secrets.token_hex(8)], salt=TOKEN)


@dataclass(frozen=True)
class SentForm:
    request: HttpRequest
    # None on a page that was drawn while nobody was signed in.
    author_id: int | None
    page: str
    nonce: str

    @classmethod
    def of(cls, request: HttpRequest) -> "SentForm | None":
        """None for a post with no token, as a script makes, and for the pages' own calls for JSON."""
        if request.method != "POST" or not request.path.startswith(STAFF_PAGES):
            return None
        if "application/json" in request.headers.get("Accept", ""):
            return None
        try:
            return cls(request, *signing.loads(request.POST.get(TOKEN, ""), salt=TOKEN))
        except signing.BadSignature:
            return None

    @cached_property
    def values(self) -> dict[str, list[str]]:
        return {
            storable(name): [storable(value.replace("\r\n", "\n")) for value in values]
            for name, values in self.request.POST.lists()
            if name not in _MACHINERY and not _SECRET.search(name.removeprefix(OPENED_WITH))
        }

    @property
    def digest(self) -> str:
        """The same for a double tap or a reload. It differs if someone goes back and types something else."""
        files = [(name, file.name, file.size) for name, sent in self.request.FILES.lists() for file in sent]
        sent = json.dumps([self.nonce, self.request.path, self.values, files], sort_keys=True)
        return salted_hmac(TOKEN, sent, algorithm="sha256").hexdigest()

    @property
    def is_edit(self) -> bool:
        return any(name.startswith(OPENED_WITH) for name in self.values)

    @property
    def is_worth_keeping(self) -> bool:
        """A lone button is not, and nor is any part of a form that asks for a password."""
        if self.author_id is None or any("password" in name for name in self.request.POST):
            return False
        return (self.is_edit or bool(self._words())) and len(json.dumps(self.values)) <= MOST_KEPT_CHARACTERS

    def as_unsaved(self) -> UnsavedForm:
        about = _RESIDENTS_PAGE.match(self.page)
        return UnsavedForm(
            author_id=self.author_id,
            nonce=self.nonce,
            page=self.page,
            action=storable(self.request.POST.get(ACTION, self.request.path)),
            values=self.values,
            words=self._words(),
            resident_number=int(about[1]) if about else None,
        )

    def _words(self) -> list[str]:
        """What this person wrote, leaving out ticks and whatever the form already held."""
        words = []
        for name, (text, *_) in self.values.items():
            opened_with = self.values.get(OPENED_WITH + name)
            is_typed = opened_with != [fingerprint(text)] if opened_with else any(map(str.isalpha, text))
            if is_typed and text.strip() not in ("", "on") and not _NOT_TYPED.search(name):
                words.append(text.strip())
        return words
