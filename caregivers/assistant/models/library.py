"""The home's policies and guidance, cut into passages."""

from django.db import models
from django.utils import timezone

from companion.models.fields import staff_member


class Document(models.Model):
    """One version of a file. A new version is built beside the old, which answers until the two change places."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READING = "reading"
        INDEXING = "indexing"
        READY = "ready"
        REFUSED = "refused"
        # Replaced or removed, and waiting to be deleted.
        RETIRED = "retired"

    UNFINISHED = (State.WAITING, State.READING, State.INDEXING)

    name = models.CharField(max_length=255, db_index=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    title = models.CharField(max_length=300, blank=True)
    date = models.CharField(max_length=300, blank=True, help_text="As the document words it.")
    source = models.CharField(max_length=300, blank=True)
    pages = models.PositiveIntegerField(null=True, blank=True)
    notice = models.CharField(max_length=300, blank=True, help_text="Why it was refused, or what was not read.")
    added_by = staff_member()
    added_at = models.DateTimeField(default=timezone.now)

    # Kept only until it has been read.
    upload = models.FileField(upload_to="library", blank=True)
    done = models.PositiveIntegerField(default=0, help_text="Pages read, then passages indexed.")
    total = models.PositiveIntegerField(default=0)
    leased_until = models.DateTimeField(default=timezone.now)
    # Goes up with each claim, so that a worker whose lease has passed to another can no longer write.
    claims = models.PositiveIntegerField(default=0)
    has_vectors = models.BooleanField(default=False)

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["name"], condition=models.Q(state="ready"), name="one_version")]

    def __str__(self) -> str:
        return self.name


class Passage(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages", db_index=False)
    position = models.PositiveIntegerField()
    heading = models.CharField(max_length=300, blank=True)
    page = models.PositiveIntegerField(null=True, blank=True)
    text = models.TextField()
    vector = models.BinaryField(null=True)

    class Meta:
        ordering = ["document_id", "position"]
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="one_passage_a_place")]

    def __str__(self) -> str:
        return f"Passage {self.pk}"
