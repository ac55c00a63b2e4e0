from django import forms

from caregivers.forms.merging import EditForm
from companion.models import AvoidedTopic, ComfortTopic, KeyPerson, Note


class KeyPersonForm(EditForm):
    class Meta:
        model = KeyPerson
        fields = ["name", "relation", "living"]
        labels = {"living": "Still living"}
        help_texts = {"living": "Clara neither announces nor denies a death, and promises no visit."}


class ComfortTopicForm(EditForm):
    class Meta:
        model = ComfortTopic
        fields = ["topic", "fit_for_group"]
        labels = {"topic": "Comfort topic"}
        help_texts = {"fit_for_group": "Otherwise it is private, and never raised in front of others."}


class AvoidedTopicForm(EditForm):
    class Meta:
        model = AvoidedTopic
        fields = ["topic"]
        labels = {"topic": "Topic to avoid"}
        help_texts = {"topic": "A word or two, such as “the war”."}


class NoteForm(EditForm):
    class Meta:
        model = Note
        fields = ["text", "for_clara", "for_family"]
        labels = {"text": "Note"}
        widgets = {"text": forms.Textarea({"rows": 5})}
