"""A family update. It counts talk and never quotes it."""

from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.phrases import WORDS, listed
from caregivers.assistant.reports.core.wording import counted, times
from caregivers.assistant.reports.core.writers import calls as told
from caregivers.assistant.reports.core.writers.interests import enjoyment
from caregivers.assistant.reports.core.writers.mood import TALK_METHOD, total

CALLS = "When staff were called"
_MOST_TOLD = 5


def company(desk: Desk) -> None:
    who, days = desk.charter.who, desk.count("day")
    heading, whole = f"How {who} has been", total(days.values())
    if days:
        desk.supported = True
        figures = {"Days with talk": len(days), "Messages": whole.messages, "Sounded distressed": whole.distressed}
        on_days, *messages = desk.tally("Talk with Clara", TALK_METHOD, figures).values()
        text = f"In {desk.charter.period}, {who} chatted with Clara, our AI companion, on {counted(len(days), 'day')}"
        desk.say(heading, text, [on_days], paragraph=heading)
        if not whole.distressed:
            text = "Nothing in those chats sounded upset or worried"
        elif 2 * whole.distressed < whole.messages:
            text = f"Most of the time {who} did not sound upset, though there were some worried or unsettled moments"
        else:
            text = f"{who} often sounded worried or unsettled in those chats"
        desk.say(heading, text, messages, paragraph=heading)
    enjoyment(desk, heading)


def calls(desk: Desk) -> None:
    found = desk.calls()
    if not found:
        return
    desk.owed, desk.supported = {call.source for call in found}, True
    unnamed = listed(WORDS["family"]["unnamed_alerts"])
    real = [call for call in found if call.category not in unnamed and call.outcome != "False alarm"]
    named = sorted(sorted(real, key=lambda call: call.urgent)[-_MOST_TOLD:], key=lambda call: call.at)
    count = desk.tally("Calls to staff", "Calls that Clara made to staff in the period.", {"Calls": len(found)})
    rest = [desk.cite_call(call) for call in found if call not in named]
    text = f"Clara called staff for {desk.charter.who} {times(len(found))}"
    desk.say(CALLS, text, [count["Calls"], *rest], paragraph=CALLS)
    for call in named:
        text = f"On {desk.clock.day(call.at)} the call was about {told.about(call)}"
        desk.say(CALLS, text, [desk.cite_call(call)], paragraph=CALLS)
    if rest:
        desk.gaps.append("Some calls are counted but not described. Consider whether to speak to the family of them.")
