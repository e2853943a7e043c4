// The editor's menu, and the keys that work all over the page.
import { openSearchPanel } from "@codemirror/search";
import { announce, byId, enableButton, h } from "../dom.ts";
import { underlined } from "../editor/marks.ts";
import { CODE_SIZES, codeSize, LOOK, setCodeSize } from "../look.ts";
import { dismissMenu } from "../menu.ts";
import { focusPane } from "./panes.ts";
import type { Workbench } from "./workbench.ts";

export function addMenuItem(label: string, action: () => void): HTMLButtonElement {
  const item = h("button", { type: "button" }, label);
  item.onclick = action;
  byId("editor-menu-items").append(item);
  return item;
}

const showKeys = () => byId<HTMLDialogElement>("keys-dialog").showModal();

function enableMenu({ tabs, draft }: Workbench): void {
  const menu = byId<HTMLDetailsElement>("editor-menu");
  dismissMenu(menu);
  // Before the entry acts, so that a dialog gives the focus back to something that is shown.
  const close = ({ target }: Event) => {
    if (!(target as Element).closest(".entries button")) return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  };
  menu.addEventListener("click", close, { capture: true });
  menu.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    menu.open = true;
    const stops = [...menu.querySelectorAll<HTMLElement>("summary, button:enabled:not([hidden])")];
    stops.at((stops.indexOf(event.target as HTMLElement) + step) % stops.length)?.focus();
  });

  enableButton("menu-search", () => tabs.view && openSearchPanel(tabs.view));
  enableButton("menu-keys", showKeys);
  const resize = (size = codeSize()) => setCodeSize(size);
  byId("text-smaller").onclick = () => resize(CODE_SIZES.findLast((size) => size < codeSize()));
  byId("text-larger").onclick = () => resize(CODE_SIZES.find((size) => size > codeSize()));
  const showSize = () => {
    byId("text-size").textContent = String(codeSize());
    for (const name of draft.names()) draft.view(name)?.requestMeasure();
  };
  showSize();
  window.addEventListener(LOOK, showSize);
}

/** Goes to the next underline, in this file or another, and reads it out. */
function nextProblem({ draft, tabs }: Workbench): void {
  const all = draft.names().flatMap((file) => {
    const view = draft.view(file);
    return view ? underlined(view.state).map((one) => ({ ...one, file, view })) : [];
  });
  const head = tabs.view?.state.selection.main.head ?? 0;
  const passed = all.findLastIndex(({ file, from }) => file === tabs.current && from <= head);
  const at = passed >= 0 ? passed + 1 : all.findIndex(({ file }) => file === tabs.current);
  const next = all[Math.max(at, 0) % all.length];
  if (!next) {
    announce("Nothing is underlined.");
    return;
  }
  const { file, view, from, message } = next;
  tabs.show(file);
  view.dispatch({ selection: { anchor: from }, scrollIntoView: true });
  view.focus();
  announce(`Line ${view.state.doc.lineAt(from).number} of ${file}: ${message}`);
}

export function enableCommands(bench: Workbench): void {
  enableMenu(bench);
  const keys: Record<string, () => unknown> = {
    "Ctrl+Enter": () => byId("run").click(),
    "Ctrl+Shift+Enter": () => document.getElementById("try")?.click(),
    "Ctrl+s": () =>
      bench.draft
        .flush()
        .then(() => announce(bench.saveState() === "saved" ? "Saved." : "Not saved yet.")),
    F1: showKeys,
    F6: () => focusPane(byId("main"), 1),
    "Shift+F6": () => focusPane(byId("main"), -1),
    F8: () => nextProblem(bench),
  };
  document.addEventListener("keydown", (event) => {
    const { ctrlKey, metaKey, shiftKey, altKey, key = "" } = event;
    const held = `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey ? "Shift+" : ""}`;
    const action = keys[held + (key.length === 1 ? key.toLowerCase() : key)];
    if (!action || altKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
  if (!/Mac|iPhone|iPad/.test(navigator.userAgent)) return;
  for (const key of document.querySelectorAll<HTMLElement>("kbd[data-mac]")) {
    key.textContent = key.dataset.mac ?? "";
  }
}
