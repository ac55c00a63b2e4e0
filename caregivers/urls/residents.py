from django.urls import path

from caregivers.forms.particulars import AvoidedTopicForm, ComfortTopicForm, KeyPersonForm
from caregivers.views import devices, flags, notes, residents, today, transcripts, voice
from caregivers.views.particulars import particular

_PARTICULARS = [
    ("people", "key_person", KeyPersonForm),
    ("comfort-topics", "comfort_topic", ComfortTopicForm),
    ("avoided-topics", "avoided_topic", AvoidedTopicForm),
]

urlpatterns = [
    path("today/", today.today, name="today"),
    path("today/handover/", today.handover, name="handover"),
    path("today/flags/", flags.flags, name="flags"),
    path("today/flags/<int:pk>/", flags.review, name="review_flag"),
    path("residents/", residents.residents, name="residents"),
    path("residents/admit/", residents.admit_resident, name="admit_resident"),
    path("residents/<int:pk>/", residents.profile, name="resident"),
    path("residents/<int:pk>/edit/", residents.edit_profile, name="edit_resident"),
    path("residents/<int:pk>/voice/", voice.edit_voice, name="edit_voice"),
    path("residents/<int:pk>/pause/", residents.pause, name="pause_resident"),
    path("residents/<int:pk>/consent/", residents.consent, name="record_consent"),
    path("residents/<int:pk>/tick/", today.tick, name="tick_handover"),
    path("residents/<int:pk>/notes/", notes.notes, name="notes"),
    path("residents/<int:pk>/notes/<int:note>/amend/", notes.amend, name="amend_note"),
    path("residents/<int:pk>/conversations/", transcripts.conversations, name="conversations"),
    path("residents/conversations/<int:pk>/", transcripts.transcript, name="transcript"),
    path("residents/replies/<int:pk>/flag/", flags.flag, name="flag_reply"),
    path("residents/<int:pk>/devices/", devices.devices, name="devices"),
    path("devices/<int:pk>/revoke/", devices.revoke, name="revoke_device"),
]
for folder, name, form in _PARTICULARS:
    urlpatterns += [
        path(f"residents/<int:pk>/{folder}/add/", particular, {"form_class": form}, name=f"add_{name}"),
        path(f"residents/<int:pk>/{folder}/<int:item>/", particular, {"form_class": form}, name=f"edit_{name}"),
    ]
