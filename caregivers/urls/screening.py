from django.urls import path

from caregivers.views import baselines, cases, phrases, rehearsal

urlpatterns = [
    path("rehearse/", rehearsal.rehearse, name="rehearse"),
    path("rehearse/cases/", cases.screen_cases, name="screen_cases"),
    path("rehearse/cases/<int:pk>/remove/", cases.retire_case, name="retire_case"),
    path("rehearse/phrases/", phrases.trigger_phrases, name="trigger_phrases"),
    path("rehearse/phrases/<int:pk>/remove/", phrases.remove_phrase, name="remove_trigger_phrase"),
    path("turns/<int:pk>/missed/", cases.mark_missed, name="mark_missed"),
    path("insights/changes/", baselines.changes, name="changes"),
    path("insights/changes/<int:pk>/seen/", baselines.mark_seen, name="mark_change_seen"),
]
