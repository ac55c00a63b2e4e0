"""What a member of staff fills in about their own account."""

from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.http import HttpRequest

ONE_TIME_CODE = {"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Capital letters matter in both.",
    }


class CodeForm(forms.Form):
    code = forms.CharField(max_length=30, widget=forms.TextInput({**ONE_TIME_CODE, "autofocus": True}))


class NewAppForm(forms.Form):
    code = forms.CharField(
        label="Code from the app", max_length=30, widget=forms.TextInput({**ONE_TIME_CODE, "inputmode": "numeric"})
    )


class ForgottenForm(forms.Form):
    email = forms.EmailField(label="E-mail address", widget=forms.EmailInput({"autocomplete": "email"}))


class ItIsMeForm(forms.Form):
    """Screens are shared, so a change to how someone gets in asks for their password. Guesses are throttled."""

    password = forms.CharField(
        label="Your present password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        self.request = request
        super().__init__(*args, **kwargs)

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if authenticate(self.request, username=self.request.user.get_username(), password=password) is None:
            raise forms.ValidationError("That is not your password.")
        return password


class ChoosePasswordForm(SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = "At least 10 characters, and not a common password."
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""


class ChangePasswordForm(ItIsMeForm, ChoosePasswordForm):
    field_order = ["password"]


class TokenForm(ItIsMeForm):
    name = forms.CharField(label="What it is for", max_length=60, help_text="Such as “Care records system”.")
    field_order = ["name"]
