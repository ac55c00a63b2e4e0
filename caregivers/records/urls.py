from django.urls import path

from caregivers.records import views

urlpatterns = [
    path("residents/<int:pk>/record/", views.record, name="resident_record"),
    path("residents/<int:pk>/record/leave/", views.leave, name="record_leaving"),
    path("residents/<int:pk>/record/return/", views.come_back, name="record_return"),
    path("residents/<int:pk>/record/hold/", views.hold, name="legal_hold"),
    path("residents/<int:pk>/record/export/", views.export, name="export_resident"),
    path("residents/<int:pk>/record/erase/", views.erase, name="erase_resident"),
]
