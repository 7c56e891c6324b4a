"""What OpenAI's two APIs share."""

from types import ModuleType
from typing import ClassVar

import openai

from cotscope.providers.base import Capabilities
from cotscope.providers.endpoint import OPENAI
from cotscope.providers.sdk import SdkRemote


class OpenAiSdk(SdkRemote):
    sdk: ClassVar[ModuleType] = openai
    vendor = OPENAI
    models_path = "/models"

    async def start(self) -> Capabilities:
        self.connect()
        if self.endpoint.key_variable != OPENAI.key_variable:
            # The SDK read these from the environment, and they are no business of another server.
            self.client.organization = self.client.project = self.client.admin_api_key = None
        return Capabilities(f"openai {openai.__version__} ({self.path.lstrip('/')})")
