"""Names a language model, and makes sure that it is on this machine. Nothing here opens a socket."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import quote, urlsplit

from fqgview.errors import FqgviewError
from fqgview.text.display import one_line

EXAMPLE_ADDRESS = "http://127.0.0.1:11434/v1"


class ModelError(FqgviewError):
    """The language model cannot be used, for any thread."""


@dataclass(frozen=True, slots=True)
class LanguageModel:
    """A model of a server on this machine. With no name, it is the server's only one."""

    address: str
    name: str = ""

    def __post_init__(self) -> None:
        loopback_url(self.address)
        if is_hosted(self.name):
            raise ModelError(
                f"the model '{self.name}' runs in Ollama's cloud, and mail stays on this machine"
            )


def is_hosted(name: str) -> bool:
    """Ollama offers such models beside the local ones, and passes their prompts on to its own servers."""
    return name.lower().endswith((":cloud", "-cloud"))


def loopback_url(address: str) -> str:
    """The address in full. It is put together anew, so that no other parser can find another host in it."""
    typed = address.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"http://{typed}")
        # No name is looked up, since the answer could be any machine.
        host = ip_address("127.0.0.1" if parts.hostname == "localhost" else parts.hostname or "")
        port = f":{parts.port}" if parts.port else ""
    except ValueError:
        host = None
    if not (host and host.is_loopback and parts.scheme in ("http", "https")):
        raise ModelError(
            f"'{one_line(typed)}' is not an address on this machine, such as {EXAMPLE_ADDRESS}; "
            "mail is sent to no other"
        )
    name = f"[{host}]" if host.version == 6 else host
    return f"{parts.scheme}://{name}{port}{quote(parts.path.rstrip('/')) or '/v1'}"
