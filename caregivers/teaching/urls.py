from django.urls import include, path

from caregivers.teaching import views

_OF_A_RESIDENT = [
    path("answers/", views.answers, name="answers"),
    path("answers/new/", views.write_answer, name="add_answer"),
    path("answers/<int:answer>/", views.write_answer, name="edit_answer"),
    path("answers/<int:answer>/remove/", views.remove_answer, name="remove_answer"),
    path("questions/<int:question>/answer/", views.write_answer, name="answer_question"),
    path("questions/<int:question>/dismiss/", views.dismiss_question, name="dismiss_question"),
    path("memories/", views.memories, name="memories"),
    path("memories/new/", views.write_memory, name="add_memory"),
    path("memories/<int:memory>/", views.write_memory, name="edit_memory"),
    path("memories/<int:memory>/approve/", views.approve_memory, name="approve_memory"),
    path("memories/<int:memory>/remove/", views.remove_memory, name="remove_memory"),
    path("memories/<int:memory>/photo/", views.memory_photo, name="memory_photo"),
    path("suggestions/<int:suggestion>/keep/", views.write_memory, name="keep_suggestion"),
    path("suggestions/<int:suggestion>/settle/", views.settle_suggestion, name="settle_suggestion"),
]

urlpatterns = [
    path("knowledge/", views.knowledge_queue, name="knowledge_queue"),
    path("residents/<int:pk>/", include(_OF_A_RESIDENT)),
]
