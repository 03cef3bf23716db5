"""Django's settings, from the environment and the instance file. See docs/running.md."""

from pathlib import Path

from sayso.address import ConfigurationError
from sayso.base_settings import *  # noqa: F403
from sayso.base_settings import HOME_FOLDER, IS_DEMO, IS_LOCAL, PUBLIC_HOST, env, sqlite_at
from voicesig.api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401

_package = Path(__file__).parent

# Sayso's own.
VERIFIER_TRANSPORT = "verifier.direct"  # The same signed messages as over HTTP, by a function call.
STAFF_GUARD = "idp.accounts.guards.require_staff"
REQUESTER_NAMES = "idp.requesters.requester_names"
PROMPT_SOURCE = "voicecore.prompts.GrammarPrompts"
STATEMENT_SOURCE = "voicecore.statements.FreshStatements"
SEALER = "voicesig.signing.sealing.DocumentSealer"
DOCUMENTS_PER_DAY: int = env.int("SAYSO_DOCUMENTS_PER_DAY", 200)
SAMPLE_VOICE_URL = "/demo/sample-voice" if IS_DEMO else ""
TSA_URL: str = env.str("SAYSO_TSA_URL", "")
TSA_ROOT: str = env.str("SAYSO_TSA_ROOT", "")
TSA_CRLS: list[str] = env.list("SAYSO_TSA_CRLS", default=[])
WEBHOOKS_ALLOW_PRIVATE: bool = env.bool("SAYSO_WEBHOOKS_ALLOW_PRIVATE", IS_LOCAL)
OFFICERS_TO_APPROVE: int = max(1, env.int("SAYSO_OFFICERS_TO_APPROVE", 1))
MONITOR_EVERY_S: int = max(1, env.int("SAYSO_MONITOR_EVERY_SECONDS", 300))
INSPECTION_CORPUS: str = env.str("SAYSO_INSPECTION_CORPUS", "")
INSPECTION_IMPOSTORS: int = max(1, env.int("SAYSO_INSPECTION_IMPOSTORS", 3000))

# Django.
ROOT_URLCONF = "sayso.urls"
FORM_RENDERER = "sayso.pages.FormRenderer"
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "common",
    "bca",
    "verifier",
    "idp",
    "voicesig",
    "voicesig.api",
    "sayso",
]
MIDDLEWARE = [
    "sayso.middleware.health",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sayso.middleware.browser_policy",
    "sayso.middleware.Sessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "idp.accounts.middleware.TrackBrowsers",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "idp.accounts.middleware.LimitCredentialNesting",
    "sayso.middleware.Refusals",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # In a clone the folder is beside the package, and in a wheel it is inside.
        "DIRS": [
            _package / "templates"
            if (_package / "templates").is_dir()
            else _package.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "sayso.pages.instance_facts",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Nothing to collect, so nothing is written outside SAYSO_HOME.

# Data.
DATABASES = sqlite_at(HOME_FOLDER / "sayso.sqlite3")
# Holds rate limits and used TOTP codes, which must survive a restart and a flood of other keys.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sayso_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# Mail.
USES_MAILBOX = not env.str("EMAIL_URL", "")
if not USES_MAILBOX:
    globals().update(env.email_url("EMAIL_URL"))
elif not IS_LOCAL:
    raise ConfigurationError("Set EMAIL_URL, like smtp+tls://user:password@mail.example.com:587")
EMAIL_DELIVERY_BACKEND: str = globals().get("EMAIL_BACKEND", "sayso.mail.mailbox.MailboxBackend")
EMAIL_BACKEND = "sayso.mail.queue.OutboxBackend"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL: str = env.str("SAYSO_MAIL_FROM", f"Sayso <no-reply@{PUBLIC_HOST}>")

# Browsers. Cookies on localhost are shared between ports, so ours carry our name.
_cookie_prefix = "sayso_" if IS_LOCAL else "__Host-sayso_"
SESSION_COOKIE_NAME = f"{_cookie_prefix}session"
CSRF_COOKIE_NAME = f"{_cookie_prefix}csrf"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = not IS_LOCAL
SESSION_COOKIE_AGE = 12 * 3600
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "sayso.pages.stale_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # A pop-up login needs its `window.opener`.

# Accounts.
AUTH_USER_MODEL = "idp.Person"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["idp.accounts.adapters.PasswordHasher"]
_validation = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_validation}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_validation}.CommonPasswordValidator"},
    {"NAME": f"{_validation}.NumericPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 3600
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "portal:home"
ALLAUTH_TRUSTED_PROXY_COUNT: int = 0 if IS_LOCAL else env.int("SAYSO_PROXY_COUNT", 1)
ACCOUNT_ADAPTER = "idp.accounts.adapters.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "idp.accounts.forms.SignupFields"
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = True
ACCOUNT_EMAIL_VERIFICATION_SUPPORTS_RESEND = True
ACCOUNT_REAUTHENTICATION_METHODS = {"password", "mfa"}  # A mailed code is no factor.
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_RATE_LIMITS = {"verify_document": "20/m/ip", "apply_service": "20/h/ip"}  # And allauth's.
ACCOUNT_SESSION_REMEMBER = False
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
MFA_ADAPTER = "idp.accounts.adapters.MfaAdapter"
MFA_SUPPORTED_TYPES = ["totp", "webauthn", "recovery_codes"]
MFA_PASSKEY_LOGIN_ENABLED = True
MFA_PASSKEY_SIGNUP_ENABLED = True
MFA_WEBAUTHN_USER_VERIFICATION = "required"  # It is what makes a passkey two factors.
MFA_TOTP_ISSUER = "Sayso"
MFA_TOTP_TOLERANCE = 1
