from datetime import timedelta

from django.db.models import CharField, DateTimeField
from django.utils import timezone

from companion.models import Turn
from companion.models.prepared import Prepared, Slot
from tests.factories import TurnFactory


def test_each_run_takes_its_own_values_and_reads_what_the_orm_reads(db):
    now = timezone.now()
    old = TurnFactory(at=now - timedelta(hours=2), trace={"rule": "é"}, restricted=True)
    new = TurnFactory(at=now, text="100%s'; --")
    since = Prepared(lambda: Turn.objects.filter(at__gte=Slot("since", DateTimeField)).order_by("at"))
    saying = Prepared(
        lambda: Turn.objects.filter(text=Slot("text", CharField)).values_list("at", "trace", "restricted")
    )

    assert since(since=now) == [new]
    first = since.first(since=old.at)
    assert (first.pk, first.at, first.trace, first.resident) == (old.pk, old.at, old.trace, old.resident)
    assert saying(text=old.text) == [(old.at, {"rule": "é"}, True)]
    assert saying(text=new.text) == [(now, {}, False)]
    assert saying.first(text="%") is None
