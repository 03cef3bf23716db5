from django.db import models

# Copies of the body's fields, to search by. They are erased with it.
FACETS = ("about", "pseudonym", "service", "requester", "category", "outcome")


class Record(models.Model):
    # The permanent header.
    type = models.CharField(max_length=40)
    time = models.DateTimeField()
    commitment = models.CharField(max_length=64)
    # The erasable part.
    salt = models.BinaryField()
    body = models.TextField()
    # The leaf's place in the tree. Given after the record commits, so no login waits for it.
    index = models.BigIntegerField(null=True, unique=True)

    erased_by = models.ForeignKey(
        "self",
        null=True,
        on_delete=models.DO_NOTHING,
        db_index=False,
        db_constraint=False,
        related_name="+",
    )

    about = models.CharField(max_length=100, default="")  # The id of the use, consent or the like.
    pseudonym = models.CharField(max_length=100, default="")
    service = models.CharField(max_length=100, default="")
    requester = models.CharField(max_length=100, default="")
    category = models.CharField(max_length=20, default="")
    outcome = models.CharField(max_length=20, default="")

    class Meta:
        indexes = [
            models.Index(fields=["time"]),
            models.Index(fields=["about"]),
            *(models.Index(fields=[name, "time"]) for name in ("type", *FACETS[1:])),
        ]

    def __str__(self) -> str:
        return f"{self.type} at {self.time}"


class LogHead(models.Model):
    """The one row that sequencers lock."""

    size = models.BigIntegerField(default=0)  # How many records have an index.
    hashed = models.BigIntegerField(default=0)  # How many of those are in the tiles.

    def __str__(self) -> str:
        return f"{self.size} records"


class Tile(models.Model):
    """Up to 256 neighbouring hashes, from every eighth level of the tree."""

    pk = models.CompositePrimaryKey("level", "number")
    level = models.PositiveSmallIntegerField()
    number = models.BigIntegerField()
    hashes = models.BinaryField()

    def __str__(self) -> str:
        return f"tile {self.level}/{self.number}"


class SignedCheckpoint(models.Model):
    size = models.BigIntegerField()
    note = models.TextField()
    signer = models.ForeignKey("bca.Certificate", on_delete=models.PROTECT, related_name="+")
    signed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["size"], name="one_checkpoint_a_size")]

    def __str__(self) -> str:
        return f"checkpoint at {self.size}"
