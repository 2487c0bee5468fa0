# Usage: python browser-use-order.py GOAL
import asyncio
import os
import sys

from browser_use import Agent, Browser, ChatOpenAI


async def main() -> int:
    # No sandbox, as is Playwright's default.
    browser = Browser(executable_path=os.environ["BENCH_BROWSER_FILE"], headless=True, chromium_sandbox=False)
    agent = Agent(
        task=sys.argv[1],
        llm=ChatOpenAI(model="stand-in"),
        browser=browser,
        initial_actions=[{"navigate": {"url": f"{os.environ['BENCH_SITE']}/order/1"}}],
    )
    history = await agent.run(max_steps=15)
    return 0 if history.is_successful() else 1


sys.exit(asyncio.run(main()))
