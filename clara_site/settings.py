import os
from pathlib import Path
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF

from clara_site import environment, storage

env = environ.Env()

# A wheel keeps templates/ and static/ inside this package; a checkout keeps them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

CLARA_DATA_DIR = environment.data_folder()
CLARA_EMBEDDING_DIR = CLARA_DATA_DIR / "models" / "all-MiniLM-L6-v2"
CLARA_PUBLIC_URL = environment.public_url()
# For links in notifications. Without a public address, `clara serve` fills in the one that it listens on.
CLARA_LINK_BASE = CLARA_PUBLIC_URL or env.str("CLARA_LINK_BASE", "")
# Set by `clara serve` for its workers, when it makes the certificate itself.
CLARA_OWN_CERTIFICATE = env.bool("CLARA_OWN_CERTIFICATE", False)
CLARA_METRICS_TOKEN = env.str("CLARA_METRICS_TOKEN", "").strip()
CLARA_LLM_API_KEY = env.str("CLARA_LLM_API_KEY", "").strip()
CLARA_LLM_BASE_URL = env.str("CLARA_LLM_BASE_URL", "").strip()
CLARA_LLM_MODEL = env.str("CLARA_LLM_MODEL", "") or "claude-haiku-5-5"
CLARA_LLM_STAFF_MODEL = env.str("CLARA_LLM_STAFF_MODEL", "") or "claude-sonnet-5-6"
# An address cannot show this: a proxy on this machine may well forward to the outside.
CLARA_LLM_IN_BUILDING = env.bool("CLARA_LLM_IN_BUILDING", False)
CLARA_LLM_DEADLINE = environment.seconds("CLARA_LLM_DEADLINE", 8)
CLARA_VOICE = env.bool("CLARA_VOICE", True)
CLARA_VOICE_DIR = CLARA_DATA_DIR / "models" / "speech"
CLARA_VOICE_THREADS = env.int("CLARA_VOICE_THREADS", max(1, min(4, (os.cpu_count() or 1) // 2)))
CLARA_WHISPER_MODEL = env.str("CLARA_WHISPER_MODEL", "").strip()
CLARA_PIPER_FEMALE = env.str("CLARA_PIPER_FEMALE", "").strip()
CLARA_PIPER_MALE = env.str("CLARA_PIPER_MALE", "").strip()
# A larger body is spooled to disk, which a segment of speech (up to 5 MB) must never be.
FILE_UPLOAD_MAX_MEMORY_SIZE = 6 * 1024 * 1024
# Each field of an edit form is posted with a fingerprint, and a long report or a resident's admin page has hundreds.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 3000

SECRET_KEY = environment.secret_key(CLARA_DATA_DIR)
DEBUG = env.bool("CLARA_DEBUG", False)
ALLOWED_HOSTS = [*environment.own_hosts(), *env.list("CLARA_ALLOWED_HOSTS", default=[])]
if CLARA_PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(CLARA_PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [CLARA_PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = CLARA_LINK_BASE.startswith("https:")
# With Clara's own certificate, a browser must always be able to reach the plain page that says how to trust it.
if CLARA_PUBLIC_URL.startswith("https:") and not CLARA_OWN_CERTIFICATE:
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    # Under the year that browsers' preload lists ask for, so that nobody else can put a home's name on one.
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60
    # Monitors ask each process directly, behind the proxy. The token for /metrics is taken so only on loopback.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]

INSTALLED_APPS = [
    "clara_site",
    "caregivers",
    "caregivers.assistant",
    "moderator",
    "companion",
    "caregivers.admin_config.ClaraAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "clara_site.monitoring.health.answer_first",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "caregivers.middleware.sign_out_when_idle",
    "caregivers.middleware.leave_a_station",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "caregivers.portal.submissions.middleware.StaffFormsMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "companion.middleware.in_the_home",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "clara_site.urls"
ASGI_APPLICATION = "clara_site.asgi.application"
DATABASES = {"default": storage.database(env.str("DATABASE_URL", "").strip(), CLARA_DATA_DIR)}
CHANNEL_LAYERS = {"default": storage.channel_layer(env.str("REDIS_URL", "").strip(), str(DATABASES["default"]["NAME"]))}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "caregivers.navigation.page_frame",
                "caregivers.alerts.stations.at_station",
                "clara_site.serving.trust.trust_address",
            ],
            "builtins": ["caregivers.portal.submissions.template_tags"],
        },
    }
]
FORM_RENDERER = "caregivers.portal.forms.PortalRenderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
# Served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
# No address serves this folder: uploads are reached through scoped views.
MEDIA_ROOT = CLARA_DATA_DIR / "uploads"

AUTH_USER_MODEL = "caregivers.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "portal"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
OTP_TOTP_ISSUER = "Clara"

CLARA_SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if CLARA_SENDS_MAIL:
    globals().update(env.email_url("EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or "clara@localhost"
EMAIL_TIMEOUT = 10

# By name and address together: staff share the station's address, and must not lock each other out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "caregivers/account/locked.html"
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
# Axes keeps what a failed request posted, apart from these.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "code", "new_password1", "new_password2"]
# The audit log has the sign-ins.
AXES_DISABLE_ACCESS_LOG = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "caregivers.accounts.api.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["caregivers.accounts.api.CaresForResidents"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "caregivers.portal.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Clara",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api(/v1)?",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_TZ = True

_CONSOLE = {"class": "logging.StreamHandler", "formatter": environment.log_format()}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "clara_site.monitoring.logs.DiscreetFormatter"},
        "json": {"()": "clara_site.monitoring.logs.JsonFormatter"},
    },
    "filters": {"repeats": {"()": "clara_site.monitoring.logs.Repeats"}},
    "handlers": {
        # The level is set here too, because bm25s lowers its own logger's.
        "console": {**_CONSOLE, "level": "WARNING", "filters": ["repeats"]},
        "events": _CONSOLE,
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # Each step of an alert. The server lowers the level, so that commands stay quiet.
        "clara.alerts": {"handlers": ["events"], "level": "WARNING", "propagate": False},
        # Apprise logs the addresses of channels, which hold their passwords.
        "apprise": {"level": "CRITICAL"},
    },
}
