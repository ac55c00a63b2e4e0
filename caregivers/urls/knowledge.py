from django.urls import include, path

from caregivers.views import answers, knowledge, memories

_OF_A_RESIDENT = [
    path("answers/", answers.answers, name="answers"),
    path("answers/new/", answers.write_answer, name="add_answer"),
    path("answers/<int:answer>/", answers.write_answer, name="edit_answer"),
    path("answers/<int:answer>/remove/", answers.remove_answer, name="remove_answer"),
    path("questions/<int:question>/answer/", answers.write_answer, name="answer_question"),
    path("questions/<int:question>/dismiss/", knowledge.dismiss_question, name="dismiss_question"),
    path("memories/", memories.memories, name="memories"),
    path("memories/new/", memories.write_memory, name="add_memory"),
    path("memories/<int:memory>/", memories.write_memory, name="edit_memory"),
    path("memories/<int:memory>/approve/", memories.approve_memory, name="approve_memory"),
    path("memories/<int:memory>/remove/", memories.remove_memory, name="remove_memory"),
    path("memories/<int:memory>/photo/", memories.memory_photo, name="memory_photo"),
    path("suggestions/<int:suggestion>/keep/", memories.write_memory, name="keep_suggestion"),
    path("suggestions/<int:suggestion>/settle/", knowledge.settle_suggestion, name="settle_suggestion"),
]

urlpatterns = [
    path("knowledge/", knowledge.knowledge_queue, name="knowledge_queue"),
    path("residents/<int:pk>/", include(_OF_A_RESIDENT)),
]
