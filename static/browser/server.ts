// The real server, in a data folder of its own.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** Not localhost, which browsers treat as a secure context even over plain HTTP. */
export const HOST = "sparkler.test";

export const binary =
  process.env.SPARKLER_TEST_BINARY ?? join(import.meta.dirname, "../../bin/sparkler");

export class Server {
  classCode = "";
  setupPath = "";
  /** The folder of exercises that it serves beside the built-in ones. */
  exercises = join(import.meta.dirname, "testdata");
  data = "";
  private port = "0";
  private process: ChildProcess | undefined;

  get url(): string {
    return `http://${HOST}:${this.port}`;
  }

  /** Starts the server, on the same port and data as before if it has run. */
  async start(): Promise<void> {
    if (!existsSync(binary)) throw new Error(`${binary} is missing: run "make build"`);
    this.data ||= await mkdtemp(join(tmpdir(), "sparkler-browser-"));
    const flags = [
      "--listen",
      `127.0.0.1:${this.port}`,
      "--data",
      this.data,
      "--isolation",
      "jail",
    ];
    const exercises = ["--exercises", this.exercises];
    const child = spawn(binary, ["serve", ...flags, ...exercises]);
    this.process = child;
    let printed = "";
    await new Promise<void>((resolve, reject) => {
      const read = (chunk: Buffer) => {
        printed += chunk;
        if (printed.includes("Ctrl-C")) resolve();
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.on("close", () => reject(new Error(`the server ended:\n${printed}`)));
    });
    this.port = printed.match(/running at http:\/\/127\.0\.0\.1:(\d+)/)?.[1] ?? "";
    this.classCode = printed.match(/Class code\s+(\S+)/)?.[1] ?? "";
    this.setupPath = printed.match(/\/setup\?token=\S+/)?.[0] ?? "";
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.process?.kill(signal)) await once(this.process, "exit");
  }

  /** Runs a command of the program on the data folder, and returns what it printed. */
  async command(...words: string[]): Promise<string> {
    return (await promisify(execFile)(binary, [...words, "--data", this.data])).stdout;
  }

  /** Runs one statement on the database, for what a test cannot wait for, such as an exam's end. */
  async sql(statement: string): Promise<void> {
    const script =
      "import sqlite3, sys\nwith sqlite3.connect(sys.argv[1]) as db: db.execute(sys.argv[2])";
    await promisify(execFile)("python3", ["-c", script, join(this.data, "sparkler.db"), statement]);
  }

  /** Stops the server and deletes its data folder. */
  async remove(): Promise<void> {
    await this.stop();
    if (this.data) await rm(this.data, { recursive: true, force: true });
  }
}
