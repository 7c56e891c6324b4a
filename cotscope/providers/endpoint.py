"""Where requests go, which key may go with them, and keeping that key out of what is stored."""

import os
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from cotscope.errors import UsageError
from cotscope.providers.base import FatalProviderError

SERVER_KEY = "COTSCOPE_API_KEY"
"""The key for the server at --base-url."""

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SHORTEST_SECRET = 8
"""Anything shorter is a placeholder such as `EMPTY`, and may well occur in a reply."""


@dataclass(frozen=True, slots=True)
class Vendor:
    url: str
    url_variable: str
    key_variable: str


OPENAI = Vendor("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY")
ANTHROPIC = Vendor("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY")
OLLAMA = Vendor("http://127.0.0.1:11434", "OLLAMA_HOST", "OLLAMA_API_KEY")


class Endpoint:
    """A vendor's key goes to --base-url only if that is the vendor's own host or this machine."""

    def __init__(self, vendor: Vendor, base_url: str | None) -> None:
        address = base_url or os.environ.get(vendor.url_variable) or vendor.url
        if vendor is OLLAMA:
            address = _ollama_address(address)
        parts = _split(address, "--base-url" if base_url else vendor.url_variable)
        self.host = parts.hostname or ""
        self.url = parts._replace(query="", fragment="").geturl().rstrip("/")
        self.query = dict(parse_qsl(parts.query))
        self.public_url = self.url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)
        self.is_default = self.url == vendor.url
        trusted = self.host in (*_LOOPBACK, urlsplit(vendor.url).hostname)
        own_key = base_url and (os.environ.get(SERVER_KEY) or not trusted)
        self.key_variable = SERVER_KEY if own_key else vendor.key_variable
        self.key = os.environ.get(self.key_variable, "").strip()
        password = parts.password or parts.username or ""
        in_query = (value for name, value in self.query.items() if "version" not in name)
        self._secrets = {self.key, password, unquote(password), *in_query}

    def check_key(self, *, required: bool) -> None:
        if required and not self.key:
            raise FatalProviderError(f"{self.public_url} needs a key: set {self.key_variable}.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise FatalProviderError(f"{self.key_variable} holds a character that no key has; copy it again.")

    def scrub(self, text: str, *, is_reply: bool = False) -> str:
        """The text without credentials. In a reply, digits that happen to equal one are left alone."""
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_SECRET and not (is_reply and secret.isdigit()):
                text = text.replace(secret, "[redacted]")
        return text


def _ollama_address(address: str) -> str:
    """OLLAMA_HOST is often a bare host, and /v1 is the compatible API beside the native one."""
    if "://" not in address:
        host = f"127.0.0.1{address}" if address.startswith(":") else address
        address = f"http://{host}" if ":" in host.rpartition("]")[2] else f"http://{host}:11434"
    return address.rstrip("/").removesuffix("/v1")


def _split(address: str, source: str) -> SplitResult:
    try:
        parts = urlsplit(address.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise UsageError(f"{source} must be an http or https address, such as http://localhost:8000/v1.")
