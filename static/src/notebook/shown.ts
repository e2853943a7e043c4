// A notebook as it ran in grading.
import { h } from "../dom.ts";
import type { RanNotebook } from "../result/types.ts";
import { addOutput, caption, content, outputBox } from "./parts.ts";

export function showNotebook({ name, cells }: RanNotebook): HTMLElement {
  const items = cells.map(({ type, source, attachments, role, outputs = [] }, at) => {
    const box = outputBox();
    for (const output of outputs) addOutput(box, output);
    const captioned = type === "code" || role === "answer";
    return h(
      "li",
      { class: "notebook-cell", "data-role": role ?? "" },
      captioned && h("div", { class: "cell-head" }, ...caption(at, role, false)),
      content(type, source, attachments),
      box,
    );
  });
  return h("ol", { class: "notebook", "aria-label": `Cells of ${name}` }, ...items);
}
