"""axe on every page that a GET opens. A new route is covered as soon as the walk in tests/access can fill it."""

import pytest

from tests.access.routes import addresses
from tests.access.world import World
from tests.browser.axe import violations

# axe takes most of a second on each page.
pytestmark = pytest.mark.slow


def pages(world, visitor, wanted):
    client = world.client(visitor)
    for address in filter(wanted, addresses(world.ours)):
        response = client.get(address)
        if response.status_code == 200 and response["Content-Type"].startswith("text/html"):
            yield address


def faults_on(page, addresses):
    faults = []
    for address in addresses:
        page.goto(address)
        faults += [f"{address} {fault}" for fault in violations(page)]
    return "\n".join(faults)


def test_every_portal_page_is_accessible(site, screen_of):
    world = World()
    found = list(pages(world, "manager", lambda address: address.startswith("/portal/")))
    assert len(found) > 40
    assert not (faults := faults_on(screen_of(world.staff["manager"]), found)), faults


def test_the_main_admin_pages_are_accessible(site, screen_of):
    world = World()
    found = list(pages(world, "manager", lambda at: at.startswith("/admin/") and not at.endswith(("add/", "history/"))))
    assert len(found) > 10
    assert not (faults := faults_on(screen_of(world.staff["manager"]), found)), faults


def test_the_signed_out_pages_are_accessible(site, new_page):
    world = World()
    found = [*pages(world, "nobody", lambda address: address.startswith("/portal/"))]
    found += [address for address in addresses(world.ours) if world.ours.link[1] in address]
    assert len(found) > 2
    assert not (faults := faults_on(new_page("phone"), found)), faults
