package grader_test

import (
	"testing"

	"sparkler/grader/gradertest"
	"sparkler/vmm"
)

func TestANodeThatStartedAheadCannotBeSeen(t *testing.T) {
	t.Parallel()
	const run, both = gradertest.Run, gradertest.Run | gradertest.Terminal
	gradertest.Differential(t, "javascript", []gradertest.Case{
		{Name: "what it is", Ways: both, Want: "at exit 3", Code: `
console.log(require.main === module, process.argv, process.execArgv, process.env, process.cwd(), module.paths, Object.keys(require.cache));
console.log(new Error("here").stack.replace(/\S+(\.js|_load) \(node:/g, "(node:"), Object.keys(globalThis), Object.getOwnPropertyDescriptor(require("module"), "runMain"));
console.log(process.stdout.isTTY, process.stdout.columns, process.stderr.columns, require("fs").readdirSync("/build"), require("fs").statSync("/build/streams.cjs").size);
process.on("exit", (code) => console.log("at exit " + code)); process.exitCode = 3;`},
		{Name: "a question", Ways: both, Prompt: "Name? ", Input: "Ada\n", Want: "Hello Ada", Code: `
const lines = require("readline").createInterface({ input: process.stdin, output: process.stdout });
lines.question("Name? ", (name) => { console.log("Hello " + name); lines.close() });`},
		{Name: "Ctrl-C", Ways: gradertest.Terminal, Prompt: "busy", Input: "\x03", Want: "exit 130", Code: `console.log("busy"); setTimeout(() => {}, 60000)`},
		{Name: "a crash after much output", Ways: run, Want: "main.js:2", Code: "console.log('x'.repeat(200000));\nnull.name;"},
		{Name: "a syntax error", Ways: run, Want: "SyntaxError", Code: "let let;"},
		{
			Name: "a module", Ways: run, Want: "7 file:///work/main.js", Files: map[string]string{"net.js": "export const n = 7", "package.json": `{"type":"module"}`},
			Code: `import { n } from "./net.js"; console.log(await n, import.meta.url); throw new Error("late")`,
		},
		{Name: "children, threads and signals", Ways: run, Want: "signal", Code: `const { Worker, isMainThread } = require("worker_threads");
if (process.send) console.log("child", process.execArgv);
else if (isMainThread) require("child_process").fork("main.js").on("exit", () => new Worker("./main.js").on("exit", () => {
	process.once("SIGTERM", () => { console.log("signal"); process.kill(process.pid) }); process.kill(process.pid); setTimeout(() => {}, 9000) }));`},
		{
			Name: "recursion on a larger stack", Ways: run, Want: "RangeError", Limits: vmm.Limits{Stack: 4 * vmm.MB},
			Code: `let n = 0; const f = () => { n++; f() }; try { f() } catch (e) { console.log(e.name, Math.round(n / 5000)) }`,
		},
		{Name: "a timer's number", Ways: run, Declined: run, Want: "timer ", Code: `const id = setTimeout(() => {}); console.log("timer " + id)`},
		{Name: "its age", Ways: run, Declined: run, Want: "number", Code: `console.log(typeof performance.now())`},
	})
}

func TestANodeThatStartedAheadRunsAFileOfAnyName(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "javascript")
	for i, name := range []string{"main.js", "week 1/é.js", "other.mjs"} {
		outcome, shown := runToEnd(t, g, sources{name: "console.log(process.argv[1], 1)"}.program())
		equal(t, "output", shown, "/work/"+name+" 1\n")
		equal(t, name+" was warm", outcome.Warm, i > 0)
	}
}
