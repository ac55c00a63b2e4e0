"""Outside channels for alerts."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from caregivers.admin.base import KeptAdmin
from caregivers.models import Channel
from companion.providers import notifier

TEST = notifier.Notice("Clara: test", "This is a test. Nobody needs help.")


@admin.register(Channel)
class ChannelAdmin(KeptAdmin):
    list_display = ["name", "unit", "reach", "for_safeguarding", "is_active"]
    actions = ["send_test"]

    @admin.action(description="Send a test message", permissions=["change"])
    def send_test(self, request: HttpRequest, channels: QuerySet[Channel]) -> None:
        for channel in channels:
            outcome = notifier.send(channel.address, TEST)
            if outcome.reached_all:
                self.message_user(request, f"{channel} took the message.")
            elif outcome.reached:
                problem = f"Only some recipients of {channel} took the message. Check each one in its address."
                self.message_user(request, problem, messages.ERROR)
            else:
                problem = f"{channel} did not take the message. Check its address: redirects are not followed."
                self.message_user(request, problem, messages.ERROR)
