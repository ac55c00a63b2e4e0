"""A form as a browser with no scripts would hold it and send it."""

from html.parser import HTMLParser

from django.test import Client
from django.utils.datastructures import MultiValueDict


def signed_in(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    return client


class Forms(HTMLParser):
    """Each form's action, with the values that it would send."""

    def __init__(self, html):
        super().__init__()
        self.found, self._values, self._control = [], {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        kind = attrs.get("type")
        if tag == "form":
            self._values = {}
            self.found.append((attrs.get("action"), self._values))
        elif tag == "select":
            self._control = attrs["name"]
        elif tag == "option" and "selected" in attrs:
            self._add(self._control, attrs["value"])
        elif tag == "textarea":
            self._control = attrs["name"]
            self._add(self._control, "")
        elif tag == "input" and "name" in attrs and kind not in ("submit", "file"):
            is_tick = kind in ("checkbox", "radio")
            if "checked" in attrs or not is_tick:
                self._add(attrs["name"], attrs.get("value", "on" if is_tick else ""))

    def handle_data(self, data):
        if self.lasttag == "textarea" and self._control:
            self._values[self._control] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self._control = None

    def _add(self, name, value):
        self._values.setdefault(name, []).append(value)


class OpenForm:
    """The form that has this field or this action; failing that, the one with the most fields."""

    def __init__(self, client, page, having=None):
        self.client = client
        page = client.get(page) if isinstance(page, str) else page
        forms = Forms(page.text).found
        forms = [(action, values) for action, values in forms if having is None or having in (action, *values)]
        action, self.values = max(forms, key=lambda form: len(form[1]))
        self.action = action or page.request["PATH_INFO"]

    def send(self, to=None, **typed):
        """None takes a tick away."""
        values = {name: value for name, value in (self.values | typed).items() if value is not None}
        return self.client.post(to or self.action, values)

    def as_posted(self):
        return MultiValueDict(self.values)
