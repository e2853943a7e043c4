// What a notebook looks like, whether it is being edited or has been graded.
import { type Child, h, icon } from "../dom.ts";
import { colourLines } from "../listing/colour.ts";
import { plot, table } from "../pictures/gallery.ts";
import { asText, readPicture } from "../pictures/message.ts";
import { markdown } from "./text.ts";

const MAX_TEXT = 70_000;
const ROLES = new Map([
  ["answer", "Your answer"],
  ["test", "Test"],
  ["locked", "Given"],
]);

/** The line above a cell. `at` counts from 0, and tracebacks have the same numbers. */
export function caption(at: number, role = "", mine = true): Child[] {
  const label = role === "answer" && !mine ? "Answer" : ROLES.get(role);
  const tone = role === "answer" ? "info" : "plain";
  return [
    h("span", {}, `Cell ${at + 1}`),
    label && h("span", { class: `cell-role ${tone}` }, role !== "answer" && icon("lock"), label),
  ];
}

/** A cell's text, to be read. */
export function content(type: string, source: string, attachments: unknown): HTMLElement {
  if (type === "markdown") return markdown(source, attachments);
  const code = h("code", {}, source);
  if (type === "code") void colourLines([code], "cell.py");
  return h("pre", { class: "cell-code" }, code);
}

/** Adds an output under its cell. A program made it, so it becomes text or a checked PNG, or is sanitised. */
export function addOutput(outputs: HTMLElement, output: unknown): void {
  const { kind, text } = Object(output);
  const words = asText(text, MAX_TEXT);
  const picture = readPicture(output);
  const last = outputs.lastElementChild;
  if (picture?.kind === "image") outputs.append(plot(picture));
  else if (picture?.kind === "table") outputs.append(table(picture));
  else if (kind === "markdown") outputs.append(markdown(words));
  else if (["stdout", "stderr"].includes(kind) && last?.className === `cell-${kind}`) {
    last.append(words);
  } else if (["stdout", "stderr", "value", "error"].includes(kind)) {
    outputs.append(h("pre", { class: `cell-${kind}` }, words));
  }
}

export const outputBox = () => h("div", { class: "cell-outputs gallery" });
