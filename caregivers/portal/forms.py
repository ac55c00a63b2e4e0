"""Keeps both changes when two people edit one record, or shows the second of them the conflict.

Each field is drawn with a fingerprint of the value that it was opened with. When the form comes back, that tells
apart what this person changed from what a colleague changed in the meantime."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import Any

from django import forms
from django.forms.models import InlineForeignKeyField
from django.forms.renderers import TemplatesSetting
from django.forms.widgets import DateTimeBaseInput
from django.utils.crypto import salted_hmac
from django.utils.html import format_html
from django.utils.safestring import SafeString

OPENED_WITH = "opened-with-"
CONFLICT = (
    "Someone else changed this to “{theirs}” while you had it open. You have “{yours}”. Nothing is saved yet: "
    "put in what is right, and save again."
)


def fingerprint(text: str) -> str:
    """Browsers rewrite line endings, which is nobody's change."""
    plain = text.replace("\r\n", "\n").strip()
    return salted_hmac("clara-form-field", plain, algorithm="sha256").hexdigest()[:16]


class MergingField(forms.BoundField):
    """`initial` is what is stored now, because a view reads the record afresh for each request."""

    form: "MergesEdits"

    def __str__(self) -> SafeString:
        drawn = super().__str__()
        if not self._is_merged:
            return drawn
        # A form that is shown again has taken in or pointed out every change so far, so it too starts from now.
        hidden = '{}<input type="hidden" name="{}" value="{}" autocomplete="off">'
        return format_html(hidden, drawn, OPENED_WITH + self.html_name, self._fingerprint(self.initial))

    @property
    def data(self) -> Any:
        return self.field.prepare_value(self.initial) if self._keeps_stored_value else self._posted

    @property
    def changed_by_this_person(self) -> bool:
        """A field with no fingerprint was not on the page that they had open."""
        return self._opened_with not in (None, self._fingerprint(self._posted))

    @property
    def changed_by_colleague(self) -> bool:
        """False if this person has put in the same value themselves."""
        stored = self._fingerprint(self.initial)
        return self._opened_with not in (None, stored) and self._fingerprint(self._posted) != stored

    @property
    def conflict(self) -> str | None:
        if self._keeps_stored_value or not self.changed_by_colleague:
            return None
        return CONFLICT.format(theirs=self._in_words(self.initial), yours=self._in_words(self._posted))

    def _has_changed(self) -> bool:
        return not self._keeps_stored_value and super()._has_changed()  # type: ignore[misc]

    @property
    def _is_merged(self) -> bool:
        # A file or a password is never sent to the browser, and a formset's keys are not for editing.
        is_key = self.is_hidden and isinstance(self.field, forms.ModelChoiceField | InlineForeignKeyField)
        is_withheld = isinstance(self.field.widget, forms.PasswordInput | forms.FileInput)
        return not (is_key or is_withheld or self.field.disabled)

    @property
    def _posted(self) -> Any:
        return super().data

    @property
    def _opened_with(self) -> str | None:
        return self.form.data.get(OPENED_WITH + self.html_name) if self._is_merged else None

    @property
    def _keeps_stored_value(self) -> bool:
        can_merge = self._is_merged and self.form.was_opened and self.form.is_editing
        return can_merge and not self.changed_by_this_person and self.name not in self.form.signed_for

    def _fingerprint(self, value: Any) -> str:
        return fingerprint("\n".join(self._as_text(value)))

    def _as_text(self, value: Any) -> list[str]:
        """The same for a stored value and for what a browser posts when that value is left alone."""
        value = self.field.prepare_value(value)
        if isinstance(value, list | tuple):
            return sorted(map(str, value))
        if isinstance(self.field.widget, DateTimeBaseInput):
            value = self.field.widget.format_value(value)
        if not isinstance(self.field, forms.ModelChoiceField):
            with suppress(forms.ValidationError):
                value = self.field.to_python(value)
        return [] if value in self.field.empty_values else [str(value)]

    def _in_words(self, value: Any) -> str:
        texts = self._as_text(value)
        if isinstance(self.field, forms.BooleanField):
            return "ticked" if texts == ["True"] else "not ticked"
        labels = {str(key): str(label) for key, label in getattr(self.field, "choices", ()) if isinstance(label, str)}
        return ", ".join(labels.get(text, text) for text in texts) or "nothing"


class MergesEdits(forms.BaseForm):
    """Put this first among the bases of any form that changes something stored, and save only `changed_data`.

    A field that this person left alone takes the stored value. A field that both people changed gets an error.
    """

    bound_field_class = MergingField
    # Saving puts this person's name to these fields, so they must see any change, even if they left the field alone.
    signed_for: Collection[str] = ()

    @cached_property
    def was_opened(self) -> bool:
        """False for a script that posts without opening the form. All that it sends is taken as meant."""
        return any(name.startswith(OPENED_WITH) for name in self.data)

    @property
    def is_editing(self) -> bool:
        """A form that adds a row has nobody else's changes to keep, though what it suggests may have changed."""
        instance = getattr(self, "instance", None)
        return instance is None or instance.pk is not None

    @property
    def changed_by_colleague(self) -> list[str]:
        return [field.name for field in self._merging_fields() if field.changed_by_colleague]

    def _clean_fields(self) -> None:
        super()._clean_fields()  # type: ignore[misc]
        for field in self._merging_fields():
            if conflict := field.conflict:
                self.add_error(field.name, forms.ValidationError(conflict, code="conflict"))

    def _merging_fields(self) -> list[MergingField]:
        return [field for field in self if isinstance(field, MergingField)] if self.is_editing else []


class EditForm(MergesEdits, forms.ModelForm):
    """The base of every model form."""

    @property
    def changed_columns(self) -> list[str]:
        """What to give to `save(update_fields=…)`."""
        columns = {column.name for column in self.instance._meta.concrete_fields}
        return [name for name in self.changed_data if name in columns]


class PortalRenderer(TemplatesSetting):
    form_template_name = "caregivers/forms/form.html"
    field_template_name = "caregivers/forms/field.html"
