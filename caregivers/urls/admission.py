from django.urls import path

from caregivers.views import merging, record, retention, roster

urlpatterns = [
    path("residents/import/", roster.upload, name="import_roster"),
    path("residents/import/<int:pk>/", roster.review, name="review_roster"),
    path("residents/import/cancel/", roster.cancel, name="cancel_roster"),
    path("residents/<int:pk>/record/", record.record, name="resident_record"),
    path("residents/<int:pk>/record/leave/", record.leave, name="record_leaving"),
    path("residents/<int:pk>/record/return/", record.come_back, name="record_return"),
    path("residents/<int:pk>/record/hold/", record.hold, name="legal_hold"),
    path("residents/<int:pk>/record/export/", record.export, name="export_resident"),
    path("residents/<int:pk>/record/erase/", record.erase, name="erase_resident"),
    path("residents/<int:pk>/merge/", merging.choose, name="choose_merge"),
    path("residents/<int:pk>/merge/resident/<int:other>/", merging.compare, name="merge_residents"),
    path("settings/retention/", retention.retention, name="retention"),
]
