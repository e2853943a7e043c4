// A server and a Chromium for one file of tests, and the people who use them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, type TestContext } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { HOST, Server } from "./server.ts";

export const PASSWORD = "a test's password";
export const TEACHER = "Teacher";

/** What Chromium itself logs for a request that is refused or cut off. */
const NETWORK_ERROR = /^(Failed to load resource|WebSocket connection to)/;

function findChromium(whole: boolean): string {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  // The headless shell runs these tests on half the CPU time of the whole browser.
  if (!whole) names.unshift("chromium-headless-shell");
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error("Chromium is missing: install it, or name it in CHROMIUM");
  return found;
}

/** A Chromium that can reach the server and a test's own sites, unless more flags say otherwise. */
export function launchChromium({ whole = false, flags = [] as string[] } = {}): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(whole),
    args: [
      `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP *.example.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
      "--no-proxy-server",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-domain-reliability",
      "--disable-sync",
      "--no-pings",
      ...flags,
    ],
  });
}

export interface Visit extends BrowserContextOptions {
  /** The test makes requests fail, so Chromium's reports of that are no errors. */
  failingRequests?: boolean;
}

export class Classroom {
  readonly server = new Server();
  private browser!: Browser;
  private students = 0;

  async open(): Promise<void> {
    this.browser = await launchChromium();
    await this.server.start();
  }

  async close(): Promise<void> {
    await this.browser?.close();
    await this.server.remove();
  }

  /** A page in a fresh profile. The test fails if any of the profile's pages logs an error. */
  async visit(t: TestContext, { failingRequests, ...options }: Visit = {}): Promise<Page> {
    const context = await this.browser.newContext({
      baseURL: this.server.url,
      viewport: { width: 1366, height: 768 },
      locale: "en-GB",
      ...options,
    });
    const errors: string[] = [];
    context.on("weberror", (error) => errors.push(String(error.error().stack)));
    context.on("console", (message) => {
      const expected = failingRequests && NETWORK_ERROR.test(message.text());
      if (message.type() === "error" && !expected) errors.push(message.text());
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    return context.newPage();
  }

  /** Uses the set-up link, so it works once. */
  async setUp(t: TestContext, options?: Visit): Promise<Page> {
    const page = await this.visit(t, options);
    await page.goto(this.server.setupPath);
    await identify(page, TEACHER, "Create administrator");
    return page;
  }

  /** A new student who has followed the class's link. */
  async join(t: TestContext, name = `Student ${++this.students}`, options?: Visit): Promise<Page> {
    const page = await this.visit(t, options);
    await page.goto(`/join?code=${this.server.classCode}`);
    await identify(page, name, "Join");
    return page;
  }
}

/** Fills in and sends the form that sets up, joins or signs in. */
export async function identify(
  page: Page,
  name: string,
  button: string,
  password = PASSWORD,
): Promise<void> {
  const form = page.url();
  await page.getByLabel("Your name").fill(name);
  await page.getByLabel("password").fill(password);
  await page.getByRole("button", { name: button }).click();
  await page.waitForURL((url) => url.href !== form);
}

/** A classroom for the file's tests. Unless it is to stay fresh, it has its administrator. */
export function useClassroom({ fresh = false } = {}): Classroom {
  const classroom = new Classroom();
  before(async (t) => {
    await classroom.open();
    if (!fresh) await (await classroom.setUp(t as TestContext)).close();
  });
  after(() => classroom.close());
  return classroom;
}
