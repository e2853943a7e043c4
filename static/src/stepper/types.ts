// The answer of /api/trace, as docs/stepper.md describes it. The server has checked
// its shape and its sizes, but a program can make it say anything.

export interface Slot {
  name?: string;
  text?: string;
  ref?: number;
}

export interface Node {
  id: number;
  kind: "globals" | "call" | "list" | "set" | "dict" | "object";
  name: string;
  line?: number;
  text?: string;
  slots?: Slot[];
  more?: number;
}

export interface Printed {
  stream: "stdout" | "stderr" | "stdin";
  text: string;
}

export interface Step {
  event: "line" | "call" | "return" | "yield" | "exception" | "stop" | "end";
  file?: string;
  line?: number;
  stack: number[];
  hidden?: number;
  changed?: Node[];
  value?: Slot;
  error?: string;
  output?: Printed[];
  pictures?: unknown[];
  start?: boolean;
}

export interface Trace {
  steps: Step[];
  ending: "finished" | "error" | "input" | "step_limit" | "size_limit" | "stopped";
  message?: string;
  stray?: string;
  cause?: string;
  diagnostics?: { file: string; line: number }[];
}
