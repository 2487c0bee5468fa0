"""What both apps share: the replies that run.js wrote, and their pace."""
import asyncio
import json
import re

with open("replies.json", encoding="utf-8") as file:
    REPLIES = {reply["question"]: reply for reply in json.load(file)}

# Longer than the text must be still for, so that the first bubble looks finished.
TOOL_SECONDS = 2


async def tokens(text):
    for token in re.findall(r"\s*(?:\S+ ){0,5}\S+", text):
        await asyncio.sleep(0.1)
        yield token
