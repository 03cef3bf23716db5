import uuid

import django.db.models.deletion
import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models

import common.encryption
import idp.applications.models


class Migration(migrations.Migration):
    dependencies = [
        ("bca", "0001_initial"),
        ("idp", "0001_initial"),
        ("mfa", "0003_authenticator_type_uniq"),
    ]

    operations = [
        migrations.CreateModel(
            name="Application",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "client_id",
                    models.CharField(
                        default=idp.applications.models.new_client_id, max_length=100, unique=True
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("redirect_uris", models.JSONField(default=list)),
                ("secret_sha256", models.CharField(blank=True, max_length=64)),
                ("requires_pkce", models.BooleanField(default=True)),
                (
                    "minimum_level",
                    models.CharField(
                        choices=[
                            ("password", "Password"),
                            ("mfa", "Two factors"),
                            ("passkey", "Passkey"),
                            ("voice", "Voice check"),
                        ],
                        default="password",
                        max_length=20,
                    ),
                ),
                ("voice_only", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="SetupLink",
            fields=[
                (
                    "token_sha256",
                    models.CharField(max_length=64, primary_key=True, serialize=False),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SigningKey",
            fields=[
                ("kid", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("private_key", common.encryption.EncryptedBytesField(context="token key")),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="VoiceHistory",
            fields=[
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("failures", models.PositiveIntegerField(default=0)),
                ("unclear", models.PositiveIntegerField(default=0)),
                ("last_miss_at", models.DateTimeField(null=True)),
                ("first_enrolled_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Authorization",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code_sha256", models.CharField(max_length=64, unique=True)),
                ("redirect_uri", models.TextField()),
                ("scope", models.TextField()),
                ("nonce", models.TextField(blank=True)),
                ("code_challenge", models.CharField(blank=True, max_length=128)),
                ("acr", models.CharField(max_length=50)),
                ("amr", models.JSONField()),
                ("auth_time", models.DateTimeField()),
                ("created_at", models.DateTimeField(db_index=True)),
                ("redeemed", models.BooleanField(default=False)),
                ("revoked", models.BooleanField(default=False)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="idp.application",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AccessToken",
            fields=[
                (
                    "token_sha256",
                    models.CharField(max_length=64, primary_key=True, serialize=False),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "authorization",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="idp.authorization",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("account", "Keep your voiceprint"),
                            ("login", "Check your voice when you sign in"),
                        ],
                        max_length=20,
                    ),
                ),
                ("terms", models.TextField()),
                ("given_at", models.DateTimeField()),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consents",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "requester",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="idp.application"
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bca.service",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ConsumerIdentity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("consumer_id", models.CharField(max_length=100)),
                ("private_key", common.encryption.EncryptedBytesField(context="consumer key")),
                (
                    "certificate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bca.certificate",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model_id", models.CharField(max_length=200)),
                ("voiceprint", models.CharField(max_length=100)),
                ("enrolled_at", models.DateTimeField()),
                ("counts_from", models.DateTimeField()),
                ("keep_until", models.DateTimeField(db_index=True)),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bca.service",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PasskeyApproval",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "passkey",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="approval",
                        to="mfa.authenticator",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RoleGrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("administrator", "Administrator"), ("officer", "Officer")],
                        max_length=20,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="roles",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="VoiceStep",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("session_id", models.CharField(max_length=32)),
                (
                    "goal",
                    models.CharField(
                        choices=[
                            ("login", "Login"),
                            ("enrol", "Enrol"),
                            ("approve_passkey", "Approve Passkey"),
                        ],
                        max_length=20,
                    ),
                ),
                ("return_url", models.CharField(max_length=200)),
                ("expires_at", models.DateTimeField(db_index=True)),
                ("enrolled", models.BooleanField(default=False)),
                (
                    "passkey",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="mfa.authenticator",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "requester",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="idp.application"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LoginRequest",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("parameters", models.JSONField()),
                ("created_at", models.DateTimeField(db_index=True)),
                ("levels", models.JSONField(default=list)),
                ("max_age_s", models.PositiveIntegerField(null=True)),
                ("needs_confirmation", models.BooleanField(default=False)),
                ("declined_levels", models.JSONField(default=list)),
                ("by_passkey", models.BooleanField(default=False)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="idp.application",
                    ),
                ),
                (
                    "voice_step",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="idp.voicestep",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="VoiceUse",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("category", models.CharField(max_length=20)),
                ("voiceprint", models.CharField(max_length=100)),
                ("prompts", models.JSONField(default=list)),
                ("ticket_sha256", models.CharField(blank=True, max_length=64)),
                ("requested_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("accept", "Accepted"),
                            ("reject", "Not accepted"),
                            ("cannot_tell", "Could not tell"),
                            ("abandoned", "Not finished"),
                            ("aborted", "Stopped"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=100)),
                ("faulty_takes", models.JSONField(default=list)),
                (
                    "consent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, to="idp.consent"
                    ),
                ),
                (
                    "manifest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bca.issuedmanifest",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="voice_uses",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "requester",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="idp.application"
                    ),
                ),
                (
                    "step",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="uses",
                        to="idp.voicestep",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="voicestep",
            name="accepted_use",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="idp.voiceuse",
            ),
        ),
        migrations.AddConstraint(
            model_name="consent",
            constraint=models.UniqueConstraint(
                models.F("person"),
                django.db.models.functions.comparison.Coalesce(
                    "requester", 0, output_field=models.BigIntegerField()
                ),
                models.F("purpose"),
                models.F("service"),
                condition=models.Q(("withdrawn_at", None)),
                name="one_standing_consent",
            ),
        ),
        migrations.AddConstraint(
            model_name="rolegrant",
            constraint=models.UniqueConstraint(fields=("person", "role"), name="role_once"),
        ),
        migrations.AddIndex(
            model_name="voiceuse",
            index=models.Index(
                fields=["person", "-requested_at"], name="idp_voiceus_person__3549c2_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="voiceuse",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", ""), models.Q(("category", "erase"), _negated=True)),
                fields=("person",),
                name="one_open_ticket",
            ),
        ),
    ]
