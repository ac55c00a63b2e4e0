from caregivers.assistant.urls import ask, library, reports

urlpatterns = [*ask.urlpatterns, *library.urlpatterns, *reports.urlpatterns]
