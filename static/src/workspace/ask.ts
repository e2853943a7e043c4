// How the editor asks and tells: two dialogs, and a note above the code.
import { announce, byId, fill, h, notice } from "../dom.ts";
import type { Refusal } from "./project.ts";

export interface NameQuestion {
  title: string;
  label: string;
  help: string;
  button: string;
  name: string;
  folder: string;
  folders: string[];
  /** Does what was asked for. The dialog stays open over a refusal, and shows it. */
  act(folder: string, name: string): Refusal;
}

/** Resolves to whether it was done. */
export function askName(question: NameQuestion): Promise<boolean> {
  const input = byId<HTMLInputElement>("name-input");
  const select = byId<HTMLSelectElement>("name-folder");
  const refuse = (text = "") => {
    byId("name-problem").textContent = text;
    input.ariaInvalid = String(Boolean(text));
  };
  for (const part of ["title", "label", "help", "button"] as const) {
    byId(`name-${part}`).textContent = question[part];
  }
  const options = question.folders.map((path) => h("option", { value: path }, path));
  fill(select, h("option", { value: "" }, "No folder"), ...options);
  select.value = question.folder;
  byId("name-folder-field").hidden = options.length === 0;
  input.value = question.name;
  input.oninput = () => refuse();
  refuse();
  const answer = show("name", () => {
    const refusal = question.act(select.value, input.value.trim());
    refuse(refusal);
    if (refusal) input.focus();
    return !refusal;
  });
  input.setSelectionRange(0, question.name.replace(/\.\w+$/, "").length);
  return answer;
}

export function askFirst(title: string, text: string, button: string): Promise<boolean> {
  byId("confirm-title").textContent = title;
  byId("confirm-text").textContent = text;
  byId("confirm-button").textContent = button;
  return show("confirm", () => true);
}

function show(id: string, accept: () => boolean): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>(`${id}-dialog`);
  byId(`${id}-cancel`).onclick = () => dialog.close();
  dialog.showModal();
  return new Promise((resolve) => {
    // The event comes late, and may be that of the question before.
    dialog.onclose = () => dialog.open || resolve(false);
    dialog.onsubmit = (event) => {
      event.preventDefault();
      if (!accept()) return;
      dialog.close();
      resolve(true);
    };
  });
}

const MAX_TOLD = 6;

/** Shows sentences above the code until they are dismissed. With none, it takes them away. */
export function tell(sentences: readonly string[]): void {
  const box = byId("editor-note");
  const shown = sentences.slice(0, MAX_TOLD);
  if (sentences.length > MAX_TOLD) shown.push(`And ${sentences.length - MAX_TOLD} more.`);
  const dismiss = h("button", { class: "button small" }, "Dismiss");
  dismiss.onclick = () => {
    fill(box);
    document.querySelector<HTMLElement>("#editors > :not([hidden]) .cm-content")?.focus();
  };
  const text = h("div", {}, ...shown.map((sentence) => h("p", {}, sentence)));
  fill(box, shown.length > 0 && notice("warn", text, dismiss));
  if (shown.length > 0) announce(shown.join(" "));
}
