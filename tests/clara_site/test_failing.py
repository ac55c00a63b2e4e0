import pytest
from django.db import OperationalError

from companion.models import Home


@pytest.mark.parametrize(("method", "reloads"), [("get", True), ("post", False)])
def test_with_no_database_a_page_says_to_use_the_bell(client, db, monkeypatch, method, reloads):
    def away():
        raise OperationalError

    monkeypatch.setattr(Home, "load", away)
    client.raise_request_exception = False

    page = getattr(client, method)("/pair/")

    assert page.status_code == 500
    assert "press your call bell" in page.text
    assert ('http-equiv="refresh"' in page.text) == reloads
