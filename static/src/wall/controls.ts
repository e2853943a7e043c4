// Buttons and dialogs that the wall's modules make for themselves.
import { explain } from "../api.ts";
import { byId, type Child, h } from "../dom.ts";
import { toast } from "./message.ts";

/** A button. If its action fails, the reason is shown. */
export function button(label: string, action: () => unknown, look = "small"): HTMLButtonElement {
  const element = h("button", { type: "button", class: `button ${look}` }, label);
  element.onclick = async (event) => {
    // The second click of a double click would undo the first.
    if (event.detail > 1) return;
    try {
      await action();
    } catch (error) {
      toast(explain(error));
    }
  };
  return element;
}

/** Opens a dialog that fills most of the screen. `closed` ends just before it is removed. */
export function openSheet(title: string, ...tools: Child[]) {
  const body = h("div", { class: "student-body" });
  const state = h("div", { class: "row" });
  const close = h("button", { class: "button small", autofocus: "" }, "Close");
  const actions = h("div", { class: "row wall-actions" }, ...tools, close);
  const head = h("form", { class: "student-head", method: "dialog" });
  head.append(h("h2", {}, title), state, actions);
  const dialog = h("dialog", { class: "student-dialog", "aria-label": title }, head, body);
  return { body, state, dialog, closed: showOnce(dialog) };
}

/** Shows a dialog, and removes it when it closes. */
export function showOnce(dialog: HTMLDialogElement): AbortSignal {
  const closing = new AbortController();
  dialog.onclose = () => {
    closing.abort();
    dialog.remove();
  };
  byId("main").append(dialog);
  dialog.showModal();
  return closing.signal;
}
