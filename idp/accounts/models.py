import hmac
import secrets
import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from bca.staff import Role


def new_alias_seed() -> bytes:
    return secrets.token_bytes(32)


class Person(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=150, blank=True)
    is_active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(auto_now_add=True)
    alias_seed = models.BinaryField(default=new_alias_seed)
    deleted_at = models.DateTimeField(null=True)  # The row is empty, but others still refer to it.

    USERNAME_FIELD = "email"

    objects = BaseUserManager["Person"]()

    def alias(self, audience: str) -> str:
        """Return an id for one audience that no other audience can link to its own."""
        return hmac.digest(self.alias_seed, audience.encode(), "sha256")[:16].hex()


class RoleGrant(models.Model):
    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="roles")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "role"], name="role_once")]

    def __str__(self) -> str:
        return self.role


class IdentityCheck(models.Model):
    person = models.OneToOneField(Person, primary_key=True, on_delete=models.CASCADE)
    name = models.CharField(max_length=150)  # The check holds for this name only.
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"identity check of {self.person_id}"


class BrowserSession(models.Model):
    """A signed-in browser, as its owner sees it."""

    id = models.CharField(max_length=32, primary_key=True)  # The session's name, not its cookie.
    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="browsers")
    browser = models.CharField(max_length=60)
    ip_address = models.CharField(max_length=45)
    session_key = models.CharField(max_length=40)  # To delete its data with the account.
    password_mark = models.CharField(max_length=16)  # A new password ends the other sessions.
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField(db_index=True)
    ended = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.browser


class SetupLink(models.Model):
    """The one-time link that makes the first administrator."""

    token_sha256 = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "set-up link"
