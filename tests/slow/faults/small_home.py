"""Run as a program against an empty home: admits its people, and prints their tokens.

python -m tests.slow.faults.small_home PAGER_ADDRESS
"""

import json
import os
import sys

import django


def main(pager):
    from caregivers.accounts.actions import make_api_token
    from companion.devices.actions import add_device
    from companion.models import Home
    from tests.factories import ChannelFactory, ResidentFactory, StaffFactory

    Home.objects.update(name="Birch House", crisis_line="Samaritans on 116 123")
    ChannelFactory(address=pager)
    residents = {
        "margaret": ResidentFactory(record_id="margaret", outside_model_consent=False),
        # The only one whose words may go to a model.
        "walter": ResidentFactory(record_id="walter", first_name="Walter", room="9"),
    }
    tokens = {name: add_device(resident=resident, name="Tablet") for name, resident in residents.items()}
    print(json.dumps({**tokens, "manager": make_api_token(user=StaffFactory(role="manager"))}))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "clara_site.settings"
    django.setup()
    main(sys.argv[1])
