"""One request, what it showed and what it changed. Each is rolled back, so that none spoils the next."""

import io
import re
import zipfile
from contextlib import contextmanager
from copy import deepcopy

from django.contrib.admin.utils import NestedObjects
from django.db import connection, transaction

from caregivers.models import ApiToken, Channel, User
from companion.models import Home, Unit

_WRITE = re.compile(r'(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "(\w+)"')
_BOOKKEEPING = ("django_session", "axes_", "caregivers_auditentry", "companion_pairingfailure")


def naming(rows, address):
    """Enough to satisfy most of Clara's forms at once, so that only the scope stands in the way."""
    resident = rows.resident
    return {
        **dict.fromkeys(["text", "note", "comment", "topic", "title", "question", "said", "phrase"], "changed words"),
        **dict.fromkeys(["name", "username", "first_name", "relation", "room", "record_id"], "changed"),
        "resident": resident.record_id if address.startswith("/api/") else resident.pk,
        "residents": [resident.pk],
        "unit": resident.unit_id,
        "role": "manager",
        "outcome": "helped",
        "reason": "other",
        "category": "fall",
        "consent": "refused",
        "presence": "discharged",
        "up_to": 10**6,
        "retention_days": 30,
        "post": "yes",
    }


@contextmanager
def undone(client):
    """Yields the tables written to so far."""
    tables, cookies = set(), deepcopy(client.cookies)

    def watch(execute, sql, params, many, context):
        result, write = execute(sql, params, many, context), _WRITE.match(sql)
        if write and not write[1].startswith(_BOOKKEEPING) and (sql.startswith("INSERT") or context["cursor"].rowcount):
            tables.add(write[1])
        return result

    with transaction.atomic(), connection.execute_wrapper(watch):
        yield tables
        transaction.set_rollback(True)
    client.cookies = cookies


def shown(response):
    body = response.getvalue()
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b" ".join(name.encode() + archive.read(name) for name in archive.namelist())
    return f"{response.headers} {body.decode(errors='replace')}".lower()


def everything_under(rows):
    """These rows and all that would be erased with them, whichever app keeps it."""
    collector = NestedObjects(using="default")
    collector.collect(list(rows))
    return {
        (model._meta.label, row.pk): [field.value_to_string(row) for field in model._meta.concrete_fields]
        for model, found in collector.model_objs.items()
        for row in model.objects.filter(pk__in=[each.pk for each in found])
    }


def management():
    return [list(model.objects.values()) for model in (Home, Unit, User, User.units.through, ApiToken, Channel)]
