from django import forms
from django.contrib.auth.forms import UsernameField

from caregivers.models import Role, User
from caregivers.portal.forms import EditForm
from caregivers.staff.actions import DETAILS

ROLES = {
    Role.CARER: "Carer: the residents of their own units",
    Role.NURSE: "Nurse: every resident",
    Role.SAFEGUARDING_LEAD: "Safeguarding lead: every resident, and disclosures of abuse or scams",
    Role.CURATOR: "Curator: Clara's bank of replies, and no resident",
    Role.MANAGER: "Manager: every resident, staff, settings and the audit log",
}


class StaffForm(EditForm):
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
