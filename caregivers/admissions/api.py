"""POST /api/v1/residents/"""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from caregivers.admissions.actions import admit_by_hand
from caregivers.admissions.queries import likeness_of
from caregivers.portal.api import Conflict
from caregivers.residents.api import ResidentSerializer, ResidentViewSet
from companion.models import Resident


class AdmissionSerializer(ResidentSerializer):
    despite_likeness = serializers.BooleanField(
        default=False, write_only=True, help_text="Admit them even if Clara has, or has erased, this very person."
    )

    class Meta(ResidentSerializer.Meta):
        fields = [*ResidentSerializer.Meta.fields, "despite_likeness"]


class AdmittingResidentViewSet(ResidentViewSet):
    """Everyone that you may see, including those who have left."""

    @extend_schema(request=AdmissionSerializer, responses={201: ResidentSerializer})
    def create(self, request: Request) -> Response:
        """For senior staff. Chat is off until consent. Answers 409 for a double, or for someone who was erased."""
        self._require_senior("admit a resident")
        admission = AdmissionSerializer(data=request.data)
        admission.is_valid(raise_exception=True)
        details = dict(admission.validated_data)
        # A program cannot go and look, as a nurse can, so a mere namesake is not refused.
        if not details.pop("despite_likeness") and (likeness := likeness_of(Resident(**details), only_if_plain=True)):
            raise Conflict(f'{likeness} To admit them anyway, send "despite_likeness": true.')
        resident = admit_by_hand(details=details, actor=self.user)
        return Response(self.get_serializer(resident).data, status.HTTP_201_CREATED)
