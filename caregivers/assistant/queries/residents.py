from django.db.models import QuerySet

from caregivers.assistant.recall.names import Named
from companion.models import Resident


def names_of(residents: QuerySet[Resident]) -> list[Named]:
    columns = ("pk", "first_name", "last_name", "preferred_name", "room", "record_id")
    return [Named(*row) for row in residents.values_list(*columns)]
