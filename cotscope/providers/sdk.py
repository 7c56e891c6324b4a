"""The openai and anthropic SDKs, which share a design, as transports."""

from types import ModuleType
from typing import Any, ClassVar

import httpx2

from cotscope.providers.remote import CONNECT_SECONDS, READ_SECONDS, Disconnected, Remote, Response


class SdkRemote(Remote):
    """Uses the low-level `post`: `create` would spend CPU on typed objects, and round long decimals."""

    sdk: ClassVar[ModuleType]
    client: Any = None

    def connect(self) -> None:
        self.endpoint.check_key(required=self.endpoint.is_default)
        self.client = self.sdk.AsyncClient(
            # A keyless server ignores it, and given one the SDK looks for no other.
            api_key=self.endpoint.key or "none",
            base_url=self.endpoint.url,
            default_query=self.endpoint.query,
            max_retries=0,
            timeout=httpx2.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
        )

    async def send(self, path: str, content: bytes | None = None) -> Response:
        try:
            if content is None:
                response = await self.client.get(path, cast_to=httpx2.Response)
            else:
                response = await self.client.post(path, cast_to=httpx2.Response, content=content)
        except self.sdk.APIStatusError as error:
            response = error.response
        except self.sdk.APIConnectionError as error:
            raise Disconnected from error.__cause__
        return Response(response.status_code, response.content, response.headers)

    async def close(self) -> None:
        if self.client:
            await self.client.close()
