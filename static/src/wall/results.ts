// An opened student's last mistake and their tests by name, which their console does not show.
import { fill, h } from "../dom.ts";
import type { Wall } from "./wall.ts";

const OUTCOMES: Record<string, string> = { p: "passed", f: "failed" };

export function showResults(wall: Wall, id: number, closed: AbortSignal): HTMLElement {
  const element = h("div", {
    class: "their-tests",
    role: "region",
    "aria-label": "Student's tests",
    tabindex: "0",
  });
  const draw = () => {
    const { class: live, groups } = wall.channel.state;
    const student = wall.students.get(id);
    if (!student) return;
    // Only the largest groups are sent.
    const tile = wall.tiles.get(id);
    const mistake =
      groups?.find((group) => group.id === student.group)?.heading ??
      (tile?.status === "error" && tile.output);
    const tests = (live?.tests[student.exercise] ?? []).flatMap(({ name, hidden }, i) => {
      const outcome = OUTCOMES[student.marks?.[i] ?? ""];
      if (!outcome) return [];
      const mark = h("span", { class: "marks", role: "img", "aria-label": outcome });
      mark.append(h("i", { class: outcome }));
      // A projector leaves out a hidden test's name.
      const title = h("span", { class: hidden ? "named" : "" }, name);
      return h("li", {}, mark, `${i + 1}. `, title, hidden && h("small", {}, "hidden"));
    });
    const next = h("div");
    fill(
      next,
      mistake && h("p", { class: "mistake-text" }, mistake),
      tests.length > 0 && h("ul", {}, ...tests),
    );
    // Writing the same again would clear a selection.
    if (next.innerHTML !== element.innerHTML) fill(element, ...next.childNodes);
  };
  for (const part of ["rows", "groups", "tiles"] as const) wall.channel.on(part, draw, closed);
  closed.addEventListener("abort", () => element.remove());
  draw();
  return element;
}
