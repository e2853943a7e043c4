// The tabs beside the tiles.
import { byId, fill, h } from "../dom.ts";
import { selectTab } from "../tabs.ts";

export interface Panel {
  body: HTMLElement;
  tab: HTMLElement;
  /** Shows a number on the tab, unless it is 0. */
  count(n: number): void;
}

/** Adds a tab after the others. The first is selected. */
export function addPanel(id: string, label: string): Panel {
  const list = byId("side-tabs");
  const tab = h("button", { id: `${id}-tab`, role: "tab", "aria-controls": `${id}-panel` }, label);
  const body = h("div", {
    id: `${id}-panel`,
    class: "wall-panel",
    role: "tabpanel",
    "aria-labelledby": tab.id,
    tabindex: "0",
  });
  list.append(tab);
  list.closest("aside")?.append(body);
  selectTab(list.querySelector<HTMLElement>("[aria-selected=true]") ?? tab);
  return { body, tab, count: (n) => fill(tab, `${label} `, n > 0 && h("b", {}, String(n))) };
}

/** What a panel with nothing in it says. */
export function emptyPanel(title: string, text: string): HTMLElement {
  return h("div", { class: "wall-empty" }, h("strong", {}, title), h("p", {}, text));
}
