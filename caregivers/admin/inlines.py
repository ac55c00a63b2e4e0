"""Rows that are edited on their owner's page in the admin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import QueryDict

from caregivers.portal.forms import OPENED_WITH, EditForm, MergingField

REMOVED = "Someone else removed this while you had it open. Save again to put it back, or remove it too."


class MergingInlineFormSet(forms.BaseInlineFormSet):
    """Allows for rows that a colleague has removed, which Django would refuse with an error that nobody can correct.

    Such a row is dropped if this person left it alone. If they changed it, it comes back to them as a new row.
    """

    data: QueryDict

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._revived: range = range(0)
        if self.is_bound and self.management_form.is_valid():
            self._allow_for_removed_rows()

    def full_clean(self) -> None:
        super().full_clean()
        for number in self._revived:
            self.forms[number].add_error(None, REMOVED)

    def _allow_for_removed_rows(self) -> None:
        rows = [self.add_prefix(str(number)) for number in range(self.total_form_count())]
        opened, added = rows[: self.initial_form_count()], rows[self.initial_form_count() :]
        stored = {str(row.pk) for row in self.get_queryset()}
        kept = [row for row in opened if self.data.get(f"{row}-id") in stored]
        if kept == opened:
            return
        revived = [row for row in opened if row not in kept and self._was_changed(row)]
        self._revived = range(len(kept), len(kept) + len(revived))
        self._renumber([*kept, *revived, *added], existing=len(kept))

    def _was_changed(self, row: str) -> bool:
        fields = [field for field in self.form(self.data, prefix=row) if isinstance(field, MergingField)]
        return not self.data.get(f"{row}-DELETE") and any(field.changed_by_this_person for field in fields)

    def _renumber(self, rows: list[str], existing: int) -> None:
        data = QueryDict(mutable=True)
        data[self.add_prefix("TOTAL_FORMS")], data[self.add_prefix("INITIAL_FORMS")] = str(len(rows)), str(existing)
        for number, row in enumerate(rows):
            for name in self.data:
                is_old_key = number >= existing and name == f"{row}-id"
                if name.removeprefix(OPENED_WITH).startswith(f"{row}-") and not is_old_key:
                    data.setlist(name.replace(row, self.add_prefix(str(number)), 1), self.data.getlist(name))
        self.data = data
        del self.management_form


class MergingInline(admin.StackedInline):
    form = EditForm
    formset = MergingInlineFormSet
    extra = 0
