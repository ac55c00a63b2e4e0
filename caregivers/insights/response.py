"""How soon alerts were answered, misses included."""

from datetime import timedelta

from caregivers.insights.queries import IN_TIME, Result, TierResponse
from caregivers.insights.wording import counted, duration
from caregivers.portal.charts import Bar, Chart, Tone, bars


def response_chart(response: TierResponse) -> Chart:
    title, results, limit = f"Alerts rated {response.tier}", response.results, IN_TIME[response.tier]
    if not results:
        return Chart(title, "There were none in this period.")
    bands: list[tuple[Result, str, Tone]] = [
        (Result.QUICK, f"Within {duration(limit / 2)}", "brand"),
        (Result.IN_TIME, f"{duration(limit / 2)} to {duration(limit)}", "calm"),
        (Result.LATE, f"Late: over {duration(limit)}", "amber"),
        (Result.LAPSED, "Answered, but had to be passed on or sound again", "amber"),
        (Result.NEVER, "Never answered", "red"),
        (Result.WAITING, "Sounding now", "neutral"),
    ]
    in_time = results[Result.QUICK] + results[Result.IN_TIME]
    finding = f"Staff answered {in_time:,} of {counted(results.total(), 'alert')} in time."
    if never := results[Result.NEVER]:
        finding += f" {never:,} {'was' if never == 1 else 'were'} never answered."
    if response.median is not None and response.median == response.longest:
        finding += f" The longest wait was {duration(response.median)}."
    elif response.median is not None and response.longest is not None:
        finding += f" The median wait was {duration(response.median)}, and the longest {duration(response.longest)}."
    return bars(
        title,
        finding,
        headings=("Answered", "Alerts"),
        rows=[
            Bar(label, results[result], tone=tone)
            for result, label, tone in bands
            if results[result] or result not in (Result.LAPSED, Result.WAITING)
        ],
        whole=results.total(),
        note=f"Time until someone was on the way, or attended. At {duration(limit)} it goes to the nurse.",
    )


def what_happened(result: str, wait: timedelta | None, resolved: bool) -> str:
    if wait is None:
        return "Closed without an answer" if resolved else "Still unanswered"
    return f"Answered after {duration(wait)}" + (", but had to be passed on or sound again" * (result == Result.LAPSED))
