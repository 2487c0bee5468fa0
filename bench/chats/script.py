"""What both apps share: the replies that run.js wrote, their pace, and a header."""
import asyncio
import json
import re
from functools import partialmethod

import uvicorn

# Both apps link to fonts and scripts on other hosts. The browser is told to load none of them.
ONLY_OWN_HOST = ("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
uvicorn.Config.__init__ = partialmethod(uvicorn.Config.__init__, headers=[ONLY_OWN_HOST])

with open("replies.json", encoding="utf-8") as file:
    REPLIES = {reply["question"]: reply for reply in json.load(file)}

# Longer than the text must be still for, so that the first bubble looks finished.
TOOL_SECONDS = 2


async def tokens(text):
    for token in re.findall(r"\s*(?:\S+ ){0,5}\S+", text):
        await asyncio.sleep(0.1)
        yield token
