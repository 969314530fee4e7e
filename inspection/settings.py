"""Settings. Each one that an operator may change is a CRACKLINE_* variable, listed in docs/operating.md."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import environ

from detection.commands.shared import cores
from inspection import data_folder
from inspection.condition import standards

env = environ.Env()
env.prefix = "CRACKLINE_"

PACKAGE_DIR = Path(__file__).resolve().parent
IS_INSTALLED = (PACKAGE_DIR / "templates").is_dir()
PAGES_DIR = PACKAGE_DIR if IS_INSTALLED else PACKAGE_DIR.parent
DEFAULT_DATA_DIR = Path("~/.local/share/crackline") if IS_INSTALLED else PACKAGE_DIR.parent / "data"
DATA_DIR = data_folder.prepare(Path(env.str("DATA_DIR", default="") or DEFAULT_DATA_DIR))

STANDARDS_DIR = DATA_DIR / "standards"
standards.FOLDERS[1:] = [STANDARDS_DIR]

CORES = cores()
WORKERS = env.int("WORKERS", default=min(CORES, 4))
LEASE_SECONDS = env.float("LEASE_SECONDS", default=20)
GPU_METHODS = env.list("GPU_METHODS", default=["vgg16"])
MAX_PHOTO_BYTES = 2**30
TILE_URL = env.str("TILE_URL", default="")
TILE_CREDIT = env.str("TILE_CREDIT", default="")

SECRET_KEY = env.str("SECRET_KEY", default="") or data_folder.secret_key(DATA_DIR)
DEBUG = env.bool("DEBUG", default=False)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("ALLOWED_HOSTS", default=[])]
BEHIND_HTTPS = env.bool("HTTPS", default=False)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_HTTPS
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 180 * 86_400 if BEHIND_HTTPS else 0
SILENCED_SYSTEM_CHECKS = [
    "security.W005",  # HSTS for subdomains: they are other services, which may have no HTTPS
    "security.W021",  # HSTS preloading: it binds the whole domain for years, which is for its owner to decide
    "axes.W006",  # lockout by address: behind a proxy or an office's router, everyone has the same one
]
SESSION_COOKIE_NAME = "crackline_session"
CSRF_COOKIE_NAME = "crackline_csrf"

INSTALLED_APPS = [
    "inspection",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_filters",
    "django_tables2",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "inspection.middleware.content_security_policy",
    "inspection.middleware.anonymous_health",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "inspection.middleware.preferred_units",
    "inspection.middleware.audit_trail",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "inspection.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PAGES_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "inspection.templatetags.figures"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "inspection.forms.layout.Renderer"
DJANGO_TABLES2_TEMPLATE = "parts/table.html"

IS_TEAM = bool(env.str("DATABASE_URL", default=""))
SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "crackline.sqlite3",
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
}
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        **(env.db_url("DATABASE_URL", engine="inspection.postgresql") if IS_TEAM else SQLITE),
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": IS_TEAM,
    }
}
if IS_TEAM:
    # The second setting frees the writers' lock if its holder's host has gone silent. Compiling a query costs
    # more than any here saves by it.
    LIMITS = "-c lock_timeout=30s -c idle_in_transaction_session_timeout=120s -c jit=off"
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        "options": LIMITS,
        **DATABASES["default"].get("OPTIONS", {}),
    }
    DATABASES["default"]["PASSWORD"] = env.str("DATABASE_PASSWORD", default="") or DATABASES["default"]["PASSWORD"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("S3_BUCKET", default=""):
    S3 = {
        name: env.str(f"S3_{name.upper()}", default="") or None
        for name in ("endpoint_url", "access_key", "secret_key", "region_name")
    }
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": bucket, "max_memory_size": 2**25, **S3},
    }
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "incoming"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000
STATIC_URL = "/static/"
STATICFILES_DIRS = [] if IS_INSTALLED else [PAGES_DIR / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "inspection.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", PASSWORD_BACKEND]
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_CALLABLE = "inspection.views.signing_in.locked_out"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"

PUBLIC_URL = env.str("URL", default="").rstrip("/")
SENDS_MAIL = bool(env.str("EMAIL_URL", default=""))
vars().update(env.email_url_config(env.str("EMAIL_URL", default="") or "dummymail://"))
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", default="crackline@localhost")
EMAIL_TIMEOUT = 10

LANGUAGE_CODE = "en"
FORMAT_MODULE_PATH = "inspection.formats"
TIME_ZONE = env.str("TIME_ZONE", default="UTC")

SWEEP_SECONDS = LEASE_SECONDS / 4
CHORE_SECONDS = LEASE_SECONDS * 3
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if broker_url := env.str("BROKER_URL", default=""):
    CELERY_BROKER_URL = broker_url
    # A message is only a hint, so an upload never waits long for the broker, and a worker waits for ever.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0}
    # Acknowledging in Redis fails while it is down, and a worker that has failed to would never take another message.
    CELERY_BROKER_TRANSPORT_OPTIONS["ack_emulation"] = False
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "inspection.queues.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = dict.fromkeys(
        ("data_folder_in", "data_folder_out", "control_folder"), str(DATA_DIR / "broker")
    )
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # the ticks are fixed, so it needs no file
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "sweep", "schedule": SWEEP_SECONDS, "options": {"queue": "control", "expires": SWEEP_SECONDS}},
    "chores": {"task": "chores", "schedule": CHORE_SECONDS, "options": {"queue": "control", "expires": CHORE_SECONDS}},
}
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# One process a worker. On this broker a prefork pool shares a lock, and hangs for good if its holder is killed.
CELERY_WORKER_POOL = "solo"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "knox.auth.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["inspection.api.rendering.Renderer"],
    "DEFAULT_FILTER_BACKENDS": ["inspection.api.filters.Backend"],
    "DEFAULT_PAGINATION_CLASS": "inspection.api.paging.Paging",
    "DEFAULT_SCHEMA_CLASS": "inspection.api.schema.Schema",
    "EXCEPTION_HANDLER": "inspection.api.base.handle_exception",
    "PAGE_SIZE": 100,
}
REST_KNOX = {"TOKEN_TTL": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Crackline API",
    "VERSION": "1",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "JobStateEnum": "inspection.models.Job.State",
        "AssetKindEnum": "inspection.models.Kind",
        "DefectKindEnum": "inspection.models.Defect.Kind",
        "DeletionStateEnum": "inspection.models.trail.Deletion.State",
        "DeletionKindEnum": "inspection.models.trail.Deletion.Kind",
        "TrailActionEnum": "inspection.models.trail.Entry.Action",
        "EdgesEnum": "inspection.models.Review.State",
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": False},  # its links would sit inside buttons
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(process)d %(message)s",
            "timestamp": True,
        },
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": env.str("LOG_FORMAT", default="plain")}},
    "root": {"handlers": ["console"], "level": env.str("LOG_LEVEL", default="WARNING")},
    "loggers": {
        "axes": {"level": "ERROR"},  # its warnings name no account; the audit trail does
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "celery.worker.strategy": {"level": "ERROR"},
    },
}
