"""A Messages API service: Anthropic's, or a server in the building."""

import asyncio
import logging
import ssl
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from companion.core.ports import Draft, ModelError, Prompt

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

ANTHROPIC_URL = "https://api.anthropic.com"


class Claude:
    """Either `api_key` or `base_url` may be empty. Nothing is taken from ANTHROPIC_* variables or profiles on disk."""

    def __init__(
        self, api_key: str, base_url: str, model: str, on_draft: Callable[[Draft], None] | None = None
    ) -> None:
        self._api_key = api_key.strip()
        self._base_url = base_url.strip() or ANTHROPIC_URL
        self.model = model
        self._on_draft = on_draft
        # Thinking would use up a 100-token cap, but some models and servers refuse to have it switched off.
        self._options: dict[str, Any] = {"thinking": {"type": "disabled"}}

    def prepare(self) -> None:
        """Loads the SDK now, so that its seconds do not come out of the first reply's deadline."""
        _load_sdk()

    async def write(self, prompt: Prompt) -> Draft:
        tls = await asyncio.to_thread(_load_sdk)
        import anthropic

        try:
            # A client's connections belong to one event loop, so each call has its own.
            async with self._client(tls) as client:
                options = self._options
                try:
                    return await self._ask(client, prompt, options)
                except anthropic.BadRequestError as error:
                    if not options or "thinking" not in str(error):
                        raise
                    self._options = {}
                    return await self._ask(client, prompt, {})
        except ModelError:
            raise
        except anthropic.APIStatusError as error:
            # Never the body or the cause: a server may quote the request in them.
            raise ModelError(f"the service answered with status {error.status_code}") from None
        except anthropic.APIConnectionError:
            raise ModelError("the service could not be reached") from None
        except Exception as error:
            raise ModelError(f"the request or its answer was malformed ({type(error).__name__})") from None

    def _client(self, tls: ssl.SSLContext) -> "AsyncAnthropic":
        import anthropic

        client = anthropic.AsyncAnthropic(
            # Any explicit key stops the search of the environment and the disk.
            api_key=self._api_key or "none",
            base_url=self._base_url,
            webhook_key="",
            # The caller retries, inside its deadline. The SDK would sleep for as long as Retry-After says.
            max_retries=0,
            open_telemetry=False,
            # Residents' words go to the configured address and no other. Only Anthropic's may need the site's proxy.
            http_client=anthropic.DefaultAsyncHttpxClient(
                verify=tls, follow_redirects=False, trust_env=self._base_url == ANTHROPIC_URL
            ),
        )
        # The constructor merges in ANTHROPIC_CUSTOM_HEADERS, and has no argument to stop it.
        client._custom_headers = {}
        return client

    async def _ask(self, client: "AsyncAnthropic", prompt: Prompt, options: dict[str, Any]) -> Draft:
        lines: list[Any] = [{"role": line.role, "content": line.text} for line in prompt.lines]
        message = await client.messages.create(
            model=self.model,
            max_tokens=prompt.max_tokens,
            system=prompt.system,
            messages=lines,
            **options,
        )
        # The SDK validates nothing: HTML arrives as a string, and `{}` as a message with no content.
        blocks = getattr(message, "content", None)
        if not isinstance(blocks, list):
            raise ModelError("the answer was not a message")
        text = "".join(block.text for block in blocks if block.type == "text")
        used = [getattr(message.usage, name, 0) for name in ("input_tokens", "output_tokens")]
        draft = Draft(text, str(message.stop_reason), *(count if isinstance(count, int) else 0 for count in used))
        if self._on_draft:
            self._on_draft(draft)
        return draft


@cache
def _load_sdk() -> ssl.SSLContext:
    """The slow work, done once and off the event loop."""
    import anthropic.resources.messages  # noqa: F401
    import httpx2

    # ANTHROPIC_LOG=debug would write whole requests to the log.
    for name in ("anthropic", "httpx2"):
        logging.getLogger(name).setLevel(logging.WARNING)
    return httpx2.create_ssl_context()
