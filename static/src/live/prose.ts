// What staff write to students, in messages and comments.
import { type Child, h } from "../dom.ts";

/** Text between backticks is code. */
export function prose(body: string): Child[] {
  return body.split(/`([^`\n]+)`/).map((text, i) => (i % 2 ? h("code", {}, text) : text));
}
