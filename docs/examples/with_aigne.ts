// Answers a question with AIGNE, which runs its code in Sparkler.

import { type Agent, AIAgent, AIGNE, FunctionAgent, MCPAgent } from "@aigne/core";
import { OpenAIChatModel } from "@aigne/openai";

// Otherwise AIGNE stores a trace of every call in the home folder.
process.env.AIGNE_OBSERVABILITY_DISABLED ??= "true";

function setting(name: string): string {
  // With an empty address, the client would turn to a public service.
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}.`);
  return value;
}

// AIGNE adds the agent's own input to each call of a tool, and Sparkler refuses unknown arguments.
function withoutQuestion(tool: Agent): Agent {
  return FunctionAgent.from({
    name: tool.name,
    description: tool.description,
    inputSchema: tool.inputSchema,
    process: ({ question: _, ...rest }, { context }) => context.invoke(tool, rest),
  });
}

const model = new OpenAIChatModel({
  model: setting("SPARKLER_MODEL"),
  baseURL: setting("SPARKLER_MODEL_URL"),
  apiKey: process.env.SPARKLER_MODEL_KEY || "none",
});
const sparkler = await MCPAgent.from({
  url: `${setting("SPARKLER_URL")}/mcp`,
  transport: "streamableHttp",
  opts: { requestInit: { headers: { Authorization: `Bearer ${setting("SPARKLER_KEY")}` } } },
});
try {
  const tools = sparkler.skills.filter((tool) => tool.name === "execute_code_isolated");
  const agent = AIAgent.from({
    instructions: "Find answers by running code.",
    inputKey: "question",
    skills: tools.map(withoutQuestion),
  });
  const question = process.argv.slice(2).join(" ");
  console.log((await new AIGNE({ model }).invoke(agent, { question })).message);
} finally {
  await sparkler.shutdown();
}
