"""Talks to a server on this machine in OpenAI's chat protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import openai

from fqgview.closereading.address import LanguageModel, ModelError, is_hosted, loopback_url
from fqgview.errors import FqgviewError
from fqgview.text.display import one_line

ANSWER_SECONDS = 600  # Without a graphics card, a long prompt takes minutes.
LISTING_SECONDS = 10


class ReplyError(FqgviewError):
    """The model gave no usable answer on one thread. The text never holds any of the model's words."""


class TooLongError(ReplyError):
    """The prompt, with room for its answer, does not fit the model's context."""


class ChatServer:
    """One model's server. Use it in a `with` block."""

    def __init__(self, model: LanguageModel) -> None:
        self._url, self._name = loopback_url(model.address), model.name
        self._client = openai.OpenAI(
            base_url=self._url,
            api_key="none",  # Or it would send the one in the environment, which is for another server.
            max_retries=0,
            http_client=openai.DefaultHttpxClient(trust_env=False, follow_redirects=False),
        )
        self.characters_read = self.tokens_read = 0

    def __enter__(self) -> "ChatServer":
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def models(self) -> list[str]:
        """The names of those that run on this machine."""
        try:
            with self._explained(LISTING_SECONDS):
                names = [one_line(model.id) for model in self._client.models.list(timeout=LISTING_SECONDS)]
        except ReplyError as error:
            raise ModelError(f"{self._url} lists no models: {error}") from None
        return [name for name in names if not is_hosted(name)]

    @property
    def name(self) -> str:
        """That of the model which was asked for, or else of the only one."""
        if not self._name:
            if len(names := self.models()) != 1:
                raise ModelError(
                    f"name one of the models at {self._url}: {', '.join(names) or 'it has none'}"
                )
            self._name = names[0]
        return self._name

    def complete(self, instructions: str, text: str, schema: dict[str, Any]) -> tuple[str, int | None]:
        """The model's answer, and how many tokens it read, if the server says."""
        name = self.name
        with self._explained(ANSWER_SECONDS):
            reply = self._client.chat.completions.create(
                model=name,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reading", "schema": schema, "strict": True},
                },
                temperature=0,
                seed=0,
                timeout=ANSWER_SECONDS,
            )
            choice, tokens = reply.choices[0], int(reply.usage.prompt_tokens or 0) if reply.usage else 0
            self.characters_read += len(instructions) + len(text)
            self.tokens_read += tokens
            if choice.finish_reason == "length":
                raise TooLongError("the reply was cut off")
            return str(choice.message.content), tokens or None

    @contextmanager
    def _explained(self, seconds: float) -> Iterator[None]:
        """The server's own messages are left out, because they can repeat what the model wrote."""
        try:
            yield
        except openai.APITimeoutError:
            raise ReplyError(f"there was no reply in {seconds:g} s") from None
        except openai.APIConnectionError:
            raise ModelError(f"no server answers at {self._url}") from None
        except openai.APIStatusError as error:
            status = error.status_code
            if status < 400:
                raise ModelError(f"{self._url} redirects to another address, which is not followed") from None
            if status in (401, 403, 404):
                cause = "has no such model or path" if status == 404 else "wants a key"
                raise ModelError(f"the server at {self._url} {cause} (status {status})") from None
            if "context" in error.response.text.lower():
                raise TooLongError("the prompt does not fit the model's context") from None
            raise ReplyError(f"the server failed with status {status}") from None
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
            raise ReplyError("the reply is not in OpenAI's chat protocol") from None
