from django.urls import path

from caregivers.accounts import views

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-in/code/", views.sign_in_code, name="sign_in_code"),
    path("sign-out/", views.sign_out, name="sign_out"),
    path("time-left/", views.time_left, name="time_left"),
    path("password/forgotten/", views.forgotten, name="forgotten_password"),
    path("password/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="choose_password"),
]
