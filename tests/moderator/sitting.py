from moderator.actions import join, plan_circle, start_circle
from moderator.models import Theme
from tests.factories import ResidentFactory, StaffFactory, UnitFactory

BREAD = "I loved baking bread with my mother on Sundays and the kitchen smelled wonderful"


class Sitting:
    """Two residents of one unit and their carer."""

    def __init__(self):
        unit = UnitFactory()
        self.margaret = ResidentFactory(unit=unit)
        self.arthur = ResidentFactory(unit=unit, first_name="Arthur", last_name="Penrose", room="7")
        self.carer = StaffFactory(units=[unit])
        self.theme = Theme.objects.get(key="food")

    def plan(self, **options):
        residents = [self.margaret, self.arthur]
        self.circle = plan_circle(theme=self.theme, residents=residents, actor=self.carer, companions=1, **options)
        return self.circle

    def start(self):
        for member in self.plan().members.all():
            join(member=member)
        start_circle(circle=self.circle)
        self.circle.refresh_from_db()
        return self.circle
