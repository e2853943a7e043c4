// Gives a model's code call_tool. It returns the result itself, which suits code that awaits
// it and code that does not. Node has no blocking sockets, so a worker makes the connection.
const threads = require("node:worker_threads");

function serve({ port, done }) {
  port.on("message", (request) => {
    const pieces = [];
    const host = require("node:net").connect(Number(process.env.SPARKLER_TOOL_PORT), "127.0.0.1");
    host.on("data", (piece) => pieces.push(piece));
    host.on("error", () => {});
    host.on("close", () => {
      port.postMessage(Buffer.concat(pieces).toString() || '{"error": "The tool call broke off."}');
      Atomics.store(done, 0, 1);
      Atomics.notify(done, 0);
    });
    host.end(`${request}\n`);
  });
}

class ToolError extends Error {
  name = "ToolError";
}

let link;

function callTool(name, args = {}) {
  if (!link) {
    const { port1, port2 } = new threads.MessageChannel();
    link = { port: port1, done: new Int32Array(new SharedArrayBuffer(4)) };
    const workerData = { toolLink: { port: port2, done: link.done } };
    new threads.Worker(__filename, { workerData, transferList: [port2], execArgv: [] }).unref();
  }
  Atomics.store(link.done, 0, 0);
  link.port.postMessage(JSON.stringify({ name, arguments: args }));
  while (Atomics.load(link.done, 0) === 0) Atomics.wait(link.done, 0, 0);
  const answer = JSON.parse(threads.receiveMessageOnPort(link.port).message);
  if ("error" in answer) throw new ToolError(answer.error);
  return answer.result;
}

if (threads.workerData?.toolLink) {
  serve(threads.workerData.toolLink);
} else {
  // Code that awaits is run as a module, and may still use require.
  Object.assign(globalThis, { call_tool: callTool, ToolError, require });
}
