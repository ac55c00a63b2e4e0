import re

import pytest

from tests.factories import StaffFactory


@pytest.mark.parametrize("address", ["/portal/alerts/", "/portal/sign-in/", "/admin/", "/pair/", "/api/v1/", "/none/"])
def test_every_kind_of_page_has_the_strict_policy_and_is_not_cached(home, client, address):
    client.force_login(StaffFactory(role="manager"))
    headers = client.get(address).headers
    policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["form-action"] == "'self'"
    assert policy["object-src"] == policy["base-uri"] == policy["frame-ancestors"] == "'none'"
    assert not re.search(r"unsafe|\*|http", headers["Content-Security-Policy"])
    assert "no-store" in headers["Cache-Control"]
