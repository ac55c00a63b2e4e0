from django.urls import path

from caregivers.residents import views
from caregivers.residents.forms import AvoidedTopicForm, ComfortTopicForm, KeyPersonForm

_PARTICULARS = [
    ("people", "key_person", KeyPersonForm),
    ("comfort-topics", "comfort_topic", ComfortTopicForm),
    ("avoided-topics", "avoided_topic", AvoidedTopicForm),
]

urlpatterns = [
    path("residents/", views.residents, name="residents"),
    path("residents/<int:pk>/", views.profile, name="resident"),
    path("residents/<int:pk>/edit/", views.edit_profile, name="edit_resident"),
    path("residents/<int:pk>/voice/", views.edit_voice, name="edit_voice"),
    path("residents/<int:pk>/pause/", views.pause, name="pause_resident"),
    path("residents/<int:pk>/consent/", views.consent, name="record_consent"),
    path("residents/<int:pk>/notes/", views.notes, name="notes"),
    path("residents/<int:pk>/notes/<int:note>/amend/", views.amend, name="amend_note"),
]
for folder, name, form in _PARTICULARS:
    urlpatterns += [
        path(f"residents/<int:pk>/{folder}/add/", views.particular, {"form_class": form}, name=f"add_{name}"),
        path(f"residents/<int:pk>/{folder}/<int:item>/", views.particular, {"form_class": form}, name=f"edit_{name}"),
    ]
