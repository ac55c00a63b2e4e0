"""Members of staff, and the credentials that end with their accounts."""

from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils import timezone

from companion.models import Unit


class Role(models.TextChoices):
    CARER = "carer"
    NURSE = "nurse"
    SAFEGUARDING_LEAD = "safeguarding_lead", "Safeguarding lead"
    CURATOR = "curator"
    MANAGER = "manager"


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, password: str | None = None, **details: Any) -> "User":
        user = self.model(username=username, **details)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None, **details: Any) -> "User":
        return self.create_user(username, password, **details, role=Role.MANAGER)


class User(AbstractBaseUser):
    """What someone may do follows from their role and units alone."""

    username = models.CharField(max_length=60, unique=True, validators=[UnicodeUsernameValidator()])
    name = models.CharField("full name", max_length=80, help_text="Residents are told the first name of who is coming.")
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.CARER)
    units = models.ManyToManyField(
        Unit, blank=True, related_name="staff", help_text="Whose alerts sound first. A carer sees these units only."
    )
    is_active = models.BooleanField("can sign in", default=True)
    # Goes up to sign the person out of every browser.
    session_version = models.PositiveIntegerField(default=0, editable=False)
    # Part of what a password link is signed with, and replaced for each new link, so that only the newest works.
    password_link_salt = models.CharField(max_length=32, blank=True, editable=False)
    reset_mailed_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name or self.username

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}.{self.session_version}"

    @property
    def first_name(self) -> str:
        return str(self).split()[0]

    @property
    def gives_care(self) -> bool:
        return self.is_active and self.role != Role.CURATOR

    @property
    def is_senior(self) -> bool:
        """Nurses, safeguarding leads and managers see the whole home."""
        return self.gives_care and self.role != Role.CARER

    @property
    def is_manager(self) -> bool:
        return self.is_active and self.role == Role.MANAGER

    # Django's admin asks the next three.
    @property
    def is_staff(self) -> bool:
        return self.is_active and self.role in (Role.MANAGER, Role.CURATOR)

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_manager or (self.is_staff and perm.endswith(("_bankentry", "_theme")))

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_staff


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60, blank=True)
    token_digest = models.CharField(max_length=64, unique=True, editable=False)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-made_at"]
        verbose_name = "API token"

    def __str__(self) -> str:
        return f"Token {self.pk} of {self.user}"


class RecoveryCode(models.Model):
    """Stands in once for the authenticator app. django-otp's own would be stored in the clear."""

    user = models.ForeignKey(User, models.CASCADE, related_name="recovery_codes")
    code_digest = models.CharField(max_length=64, editable=False)

    def __str__(self) -> str:
        return f"Recovery code {self.pk} of {self.user}"


class Station(models.Model):
    """A browser in which the board was opened. It keeps sounding after its user is signed out."""

    user = models.ForeignKey(User, models.CASCADE, related_name="stations")
    token_digest = models.CharField(max_length=64, unique=True, editable=False)
    opened_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-opened_at"]
        verbose_name = "station board"

    def __str__(self) -> str:
        return f"Board {self.pk} of {self.user}"
