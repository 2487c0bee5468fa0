import asyncio

import chainlit as cl
from script import REPLIES, TOOL_SECONDS, tokens


@cl.step(type="tool")
async def search():
    await asyncio.sleep(TOOL_SECONDS)
    return "3 pages found"


@cl.on_message
async def answer(question: cl.Message):
    reply = REPLIES[question.content]
    for index, part in enumerate(reply["parts"]):
        if index > 0:
            await search()
        message = cl.Message(content="")
        async for token in tokens(part):
            await message.stream_token(token)
        if not reply.get("raises"):
            await message.send()
    if reply.get("raises"):
        raise RuntimeError("The model went away")
