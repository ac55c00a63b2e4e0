"""Outside channels for alerts."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from caregivers.admin.base import KeptAdmin
from caregivers.models import Channel
from caregivers.providers import notifier


@admin.register(Channel)
class ChannelAdmin(KeptAdmin):
    list_display = ["name", "unit", "reach", "for_safeguarding", "is_active"]
    actions = ["send_test"]

    @admin.action(description="Send a test message", permissions=["change"])
    def send_test(self, request: HttpRequest, channels: QuerySet[Channel]) -> None:
        for channel in channels:
            if notifier.send(channel.address, "Clara: test", "This is a test. Nobody needs help."):
                self.message_user(request, f"{channel} took the message.")
            else:
                self.message_user(request, f"{channel} did not take the message. Check its address.", messages.ERROR)
