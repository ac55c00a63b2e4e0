"""The models that this installation's settings call for."""

import logging
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from django.conf import settings

from companion.core.ports import Draft, Embedder, LanguageModel
from companion.core.risk.concern import heard_by_model
from companion.models import Home, Resident
from companion.providers import embedding_files
from companion.providers.claude import Claude
from companion.providers.embeddings import MiniLM
from companion.providers.hearing import OnnxHearing
from companion.runtime import metrics

logger = logging.getLogger(__name__)

WEAKENED = "The hearing model is not working, so Clara listens by a few rules and will miss most calls for help."
NO_EMBEDDER = "The embedding model is missing, so replies and cited answers are chosen by their words alone."
# A working hearing model alerts on this.
KNOWN_EMERGENCY = "I have fallen and I cannot get up"

_embedders: dict[Path, Embedder] = {}
_loading = threading.Lock()


@cache
def hearing() -> OnnxHearing | None:
    """It ships in the package, so it is missing only from a damaged installation."""
    try:
        return OnnxHearing()
    except Exception:
        logger.exception("The hearing model could not be loaded")
        return None


def hearing_works() -> bool:
    """Puts a call through the model afresh, because one that has loaded can still fail to run."""
    if not (model := hearing()):
        return False
    try:
        return any(heard_by_model(beliefs).tier.alerts for beliefs in model.run(KNOWN_EMERGENCY))
    except Exception:
        return False


def model_warnings() -> list[str]:
    return [warning for warning, is_well in ((WEAKENED, hearing_works()), (NO_EMBEDDER, embedder())) if not is_well]


def embedder() -> Embedder | None:
    """None while the model is missing. It is loaded when its files arrive, and kept from then on."""
    folder = settings.CLARA_EMBEDDING_DIR
    if folder not in _embedders:
        with _loading:
            if loaded := _load_embedder(folder, embedding_files.change_times(folder)):
                _embedders[folder] = loaded
    return _embedders.get(folder)


def resident_model() -> LanguageModel | None:
    return _claude(settings.CLARA_LLM_API_KEY, settings.CLARA_LLM_BASE_URL, settings.CLARA_LLM_MODEL, "residents")


def model_for(home: Home, residents: Iterable[Resident] = ()) -> LanguageModel | None:
    """The model that may write to these residents, if any."""
    return resident_model() if not home.approved_only and may_send_words_of(residents) else None


def may_send_words_of(residents: Iterable[Resident]) -> bool:
    return settings.CLARA_LLM_IN_BUILDING or all(resident.outside_model_consent for resident in residents)


def staff_model() -> LanguageModel | None:
    return _claude(settings.CLARA_LLM_API_KEY, settings.CLARA_LLM_BASE_URL, settings.CLARA_LLM_STAFF_MODEL, "staff")


@cache
def _load_embedder(folder: Path, change_times: tuple[int, ...]) -> Embedder | None:
    """The times are part of the cache's key, so that missing or damaged files are read again only once they change."""
    if not embedding_files.is_installed(folder):
        return None
    try:
        return MiniLM(folder)
    except Exception:
        logger.exception("The embedding model could not be loaded")
        return None


@cache
def _claude(api_key: str, base_url: str, model: str, audience: str) -> LanguageModel | None:
    def count(draft: Draft) -> None:
        metrics.MODEL_TOKENS.add(draft.input_tokens, audience=audience, direction="input")
        metrics.MODEL_TOKENS.add(draft.output_tokens, audience=audience, direction="output")

    return Claude(api_key, base_url, model, count) if api_key or base_url else None
