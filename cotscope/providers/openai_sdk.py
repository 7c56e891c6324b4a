"""The openai SDK as a transport for both of its APIs."""

import httpx2
import openai

from cotscope.providers.base import Capabilities
from cotscope.providers.endpoint import OPENAI
from cotscope.providers.remote import CONNECT_SECONDS, READ_SECONDS, Disconnected, Remote, Response


class OpenAiSdk(Remote):
    """Uses the low-level `post`: `create` would spend more CPU on typed objects than on the request."""

    vendor = OPENAI
    models_path = "/models"
    _client: openai.AsyncOpenAI | None = None

    async def start(self) -> Capabilities:
        self.endpoint.check_key(required=self.endpoint.is_default)
        self._client = openai.AsyncOpenAI(
            api_key=self.endpoint.key or "none",  # The SDK insists on one, and a keyless server ignores it.
            base_url=self.endpoint.url,
            default_query=self.endpoint.query,
            max_retries=0,
            timeout=httpx2.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
        )
        if self.endpoint.key_variable != OPENAI.key_variable:
            self._client.organization = self._client.project = self._client.admin_api_key = None
        return Capabilities(f"openai {openai.__version__} ({self.path.lstrip('/')})")

    async def send(self, path: str, content: bytes | None = None) -> Response:
        assert self._client, "start() comes first"
        try:
            if content is None:
                response = await self._client.get(path, cast_to=httpx2.Response)
            else:
                response = await self._client.post(path, cast_to=httpx2.Response, content=content)
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            raise Disconnected from error.__cause__
        return Response(response.status_code, response.content, response.headers)

    async def close(self) -> None:
        if self._client:
            await self._client.close()
