from django import forms
from django.contrib.auth.forms import UsernameField

from caregivers.actions.staff import DETAILS
from caregivers.models import Role, User
from companion.models import Unit

ROLES = {
    Role.CARER: "Carer: the residents of their own units",
    Role.NURSE: "Nurse: every resident",
    Role.SAFEGUARDING_LEAD: "Safeguarding lead: every resident, and disclosures of abuse or scams",
    Role.CURATOR: "Curator: Clara's bank of replies, and no resident",
    Role.MANAGER: "Manager: every resident, staff, settings and the audit log",
}


class StaffForm(forms.ModelForm):
    role = forms.ChoiceField(choices=list(ROLES.items()), initial=Role.CARER, widget=forms.RadioSelect)

    class Meta:
        model = User
        fields = [*DETAILS, "units"]
        labels = {"email": "E-mail address"}
        widgets = {
            "units": forms.CheckboxSelectMultiple,
            "username": forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
        }
        field_classes = {"username": UsernameField}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if holder := User.objects.filter(username__iexact=username).exclude(pk=self.instance.pk).first():
            raise forms.ValidationError(f"{holder} already has that username.")
        return username


class UnitForm(forms.ModelForm):
    class Meta:
        model = Unit
        fields = ["name"]
        labels = {"name": "Name of the unit"}

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if Unit.objects.filter(name__iexact=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("There is already a unit with that name.")
        return name
