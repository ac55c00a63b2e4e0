"""Who may call the API, and how its schema describes that."""

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from caregivers.accounts.queries import user_for_token
from caregivers.models import User
from companion import credentials


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        token = credentials.bearer(request.headers.get("Authorization", ""))
        if token is None:
            return None
        if user := user_for_token(token):
            return user, None
        raise AuthenticationFailed("This is not a current staff token.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class CaresForResidents(BasePermission):
    message = "Your role has no access to residents' data."

    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.user, User) and request.user.gives_care


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "caregivers.accounts.api.BearerAuthentication"
    name = "bearer"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
