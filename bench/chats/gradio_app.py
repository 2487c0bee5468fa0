import asyncio
import sys

import gradio as gr
from script import REPLIES, TOOL_SECONDS, tokens


async def answer(question, _history):
    reply = REPLIES[question]
    shown = []
    for index, part in enumerate(reply["parts"]):
        if index > 0:
            tool = gr.ChatMessage(content="", metadata={"title": "Used search", "status": "pending"})
            shown.append(tool)
            yield shown
            await asyncio.sleep(TOOL_SECONDS)
            tool.content, tool.metadata["status"] = "3 pages found", "done"
        shown.append(gr.ChatMessage(content=""))
        async for token in tokens(part):
            shown[-1].content += token
            yield shown
    if reply.get("raises"):
        raise RuntimeError("The model went away")


chat = gr.ChatInterface(answer, concurrency_limit=None, analytics_enabled=False)
chat.launch(server_name="127.0.0.1", server_port=int(sys.argv[1]), ssr_mode=False)
