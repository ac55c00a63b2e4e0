from django.db import models


class Tally(models.Model):
    """One counter of the metrics. In the database, so that it covers every process and outlasts a restart."""

    name = models.CharField(max_length=60)
    # Such as "tier=soon,le=60". Never anything about a person.
    labels = models.CharField(max_length=120, blank=True)
    value = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "labels"], name="one_tally")]

    def __str__(self) -> str:
        return self.name
