"""Answers a question with LangChain, which runs its code in Sparkler."""

import asyncio
import os
import sys

from fastmcp import Client
from langchain.agents import create_agent
from langchain.mcp import MCPAdapter
from langchain_openai import ChatOpenAI
from pydantic import SecretStr


def setting(name: str) -> str:
    # With an empty address, the client would turn to a public service.
    return os.environ.get(name) or sys.exit(f"Set {name}.")


async def answer(question: str) -> str:
    model = ChatOpenAI(
        model=setting("SPARKLER_MODEL"),
        base_url=setting("SPARKLER_MODEL_URL"),
        api_key=SecretStr(os.environ.get("SPARKLER_MODEL_KEY") or "none"),
        streaming=True,
    )
    client = Client(setting("SPARKLER_URL") + "/mcp", auth=setting("SPARKLER_KEY"))
    async with MCPAdapter(client) as sparkler:
        tools = [t for t in await sparkler.list_tools() if t.name == "execute_code_isolated"]
        agent = create_agent(model, tools, system_prompt="Find answers by running code.")
        result = await agent.ainvoke({"messages": [{"role": "user", "content": question}]})
        return str(result["messages"][-1].text)


print(asyncio.run(answer(" ".join(sys.argv[1:]))))
