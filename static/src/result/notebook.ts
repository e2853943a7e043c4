// The notebook that a result has, folded until it is wanted.
import { type Child, fill, h, notice } from "../dom.ts";
import type { RanNotebook } from "./types.ts";

export function ranNotebook(notebook: RanNotebook | undefined): Child {
  if (!notebook) return false;
  const body = h("div");
  const summary = h("summary", {}, `${notebook.name}, as it ran`);
  const details = h("details", { class: "ran-notebook" }, summary, body);
  details.ontoggle = () => {
    if (!details.open || body.querySelector(".notebook")) return;
    import("../notebook/shown.ts").then(
      ({ showNotebook }) => fill(body, showNotebook(notebook)),
      () => fill(body, notice("warn", "The notebook could not be shown. Reload the page.")),
    );
  };
  // Beside an editor, the same cells are already on screen.
  details.open = !document.getElementById("editors");
  return details;
}
