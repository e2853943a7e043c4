// How much the page's longest lists hold. Node has no DOM, so a tree of plain objects stands in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { showWhole } from "./history/preview.ts";
import { Gallery } from "./pictures/gallery.ts";
import { showData } from "./workspace/data.ts";
import { DATA } from "./workspace/given.ts";
import type { Project } from "./workspace/project.ts";

class Branch {
  children: (Branch | string)[] = [];
  parent: Branch | undefined;
  textContent = "";

  constructor(readonly tag: string) {}

  setAttribute(): void {}

  replaceChildren(...children: (Branch | string)[]): void {
    this.children = children;
  }

  appendChild(child: Branch): Branch {
    child.parent = this;
    this.children.push(child);
    return child;
  }

  remove(): void {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
  }
}

/** The text of each element with a tag, in order. */
function texts(root: unknown, tag: string): string[] {
  if (!(root instanceof Branch)) return [];
  if (root.tag === tag) return [root.textContent + root.children.join("")];
  return root.children.flatMap((child) => texts(child, tag));
}

Object.assign(globalThis, { document: { createElement: (tag: string) => new Branch(tag) } });

const numbers = (n: number) => Array.from({ length: n }, (_, i) => String(i + 1));

test("the tab keeps the last 30 pictures, and says so", () => {
  const gallery = new Gallery(false);
  for (const n of numbers(31)) gallery.add({ kind: "table", cells: [[n]], rows: 0, columns: 1 });
  assert.deepEqual(texts(gallery.element, "th"), numbers(31).slice(1));
  assert.deepEqual(texts(gallery.element, "p"), ["Only the last 30 plots and tables are kept."]);
});

test("a preview has 3,000 lines, and counts the rest", () => {
  const [preview] = showWhole([{ name: "long.txt", content: numbers(3001).join("\n") }]);
  assert.deepEqual(texts(preview, "code"), numbers(3000));
  assert.deepEqual(texts(preview, "p"), ["1 more line"]);
});

test("only the first 256 KB of a data file are fetched", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch", async () => new Response("\0"));
  const panel = { querySelector: () => null, append: () => {} };
  for (const size of [256 * 1024, 256 * 1024 + 1]) {
    const project = { given: { data: [{ name: "a.csv", size }] }, dataAddress: () => "/a.csv" };
    await showData(project as unknown as Project, `${DATA}/a.csv`, panel as unknown as HTMLElement);
  }
  const asked = fetched.mock.calls.map((call) => call.arguments[1]);
  assert.deepEqual(asked, [{}, { headers: { Range: "bytes=0-262143" } }]);
});
