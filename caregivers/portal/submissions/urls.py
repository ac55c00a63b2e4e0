from django.urls import path

from caregivers.portal.submissions import views

urlpatterns = [
    path("unsaved-forms/", views.keep_at_sign_out, name="keep_unsaved_form"),
    path("unsaved-forms/<int:pk>/discard/", views.discard, name="discard_unsaved_form"),
]
