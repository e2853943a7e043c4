"""Answers a question with Microsoft's Agent Framework, which runs its code in Sparkler."""

import asyncio
import os
import sys

from agent_framework import Agent, MCPStreamableHTTPTool
from agent_framework.openai import OpenAIChatCompletionClient


def setting(name: str) -> str:
    # With an empty address, the client would turn to a public service.
    return os.environ.get(name) or sys.exit(f"Set {name}.")


async def answer(question: str) -> None:
    model = OpenAIChatCompletionClient(
        model=setting("SPARKLER_MODEL"),
        base_url=setting("SPARKLER_MODEL_URL"),
        api_key=os.environ.get("SPARKLER_MODEL_KEY") or "none",
    )
    sparkler = MCPStreamableHTTPTool(
        name="sparkler",
        url=setting("SPARKLER_URL") + "/mcp",
        static_headers={"Authorization": "Bearer " + setting("SPARKLER_KEY")},
        allowed_tools=["execute_code_isolated"],
        tool_result_content="content_first",  # the default drops figures
    )
    async with sparkler:
        agent = Agent(client=model, instructions="Find answers by running code.", tools=sparkler)
        async for update in agent.run(question, stream=True):
            print(update.text, end="", flush=True)
    print()


asyncio.run(answer(" ".join(sys.argv[1:])))
