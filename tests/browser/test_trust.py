"""A tablet that was paired over plain HTTP, on the day that Clara starts making its own certificate."""

import pytest
from playwright.sync_api import expect

from companion.devices.queries import COOKIE
from tests.browser.axe import violations
from tests.slow.processes import Installation

pytestmark = pytest.mark.slow


@pytest.fixture
def clara(tmp_path, embedder):
    with Installation(tmp_path, CLARA_ALLOWED_HOSTS="clara.test") as installation:
        installation.set_up_demo()
        installation.serve("--host", "0.0.0.0")
        yield installation


def test_it_waits_at_the_plain_address_and_goes_on_still_paired_once_it_trusts_clara(clara, launch):
    plain, secure = (f"{scheme}://clara.test:{clara.port}" for scheme in ("http", "https"))
    tablet = launch("--host-resolver-rules=MAP clara.test 127.0.0.1", "--no-proxy-server").new_context()
    tablet.add_cookies([{"name": COOKIE, "value": clara.token("--resident", "demo-1"), "url": plain}])
    page = tablet.new_page()

    with page.expect_event("requestfailed", lambda request: "CERT_AUTHORITY_INVALID" in request.failure):
        page.goto(f"{plain}/chat/")
    expect(page.get_by_role("heading", level=1)).to_contain_text("press your call bell")
    assert ":".join(page.locator(".trust-fingerprint span").all_inner_texts()) in clara.log
    assert not violations(page)

    # Stands in for installing the certificate, which a test cannot do in a browser that is running.
    tablet.new_cdp_session(page).send("Security.setIgnoreCertificateErrors", {"ignore": True})

    expect(page).to_have_url(f"{secure}/chat/")
    expect(page.get_by_role("button", name="Help")).to_be_visible()
    assert [cookie["secure"] for cookie in tablet.cookies() if cookie["name"] == COOKIE] == [True]
