// Tabs beside the editor that exist only once they have something to show.
import { byId, h } from "../dom.ts";
import { enableTabs, selectTab } from "../tabs.ts";

export interface SideTab {
  readonly tab: HTMLElement;
  readonly panel: HTMLElement;
  /** Brings the tab to the front, and leaves the focus alone. */
  show(): void;
  remove(): void;
}

/** The task's tabs, or on a page with no task those of a pane made for the purpose. */
function tabList(): HTMLElement {
  const found = document.getElementById("task-tabs");
  if (found) return found;
  const label = "Pictures and steps";
  const list = h("div", { id: "task-tabs", role: "tablist", "aria-label": label });
  const bar = h("div", { class: "pane-bar" }, list);
  document
    .querySelector(".panes")
    ?.prepend(h("section", { class: "pane", "aria-label": label }, bar));
  enableTabs(list);
  return list;
}

export function sideTab(name: string, label: string): SideTab {
  const [id, controls] = [`${name}-tab`, `${name}-panel`];
  const tab = h("button", { id, type: "button", role: "tab", "aria-controls": controls }, label);
  const panel = h("div", { id: controls, role: "tabpanel", "aria-labelledby": id, tabindex: "0" });
  let before: Element | null = null;
  return {
    tab,
    panel,
    show() {
      const list = tabList();
      const selected = list.querySelector("[aria-selected=true]");
      if (selected !== tab) before = selected;
      if (!tab.isConnected) {
        list.append(tab);
        list.closest(".pane")?.append(panel);
      }
      selectTab(tab);
    },
    remove() {
      if (!tab.isConnected) return;
      const list = byId("task-tabs");
      tab.remove();
      panel.remove();
      const next = before?.isConnected ? before : list.firstElementChild;
      if (!(next instanceof HTMLElement)) list.closest(".pane")?.remove();
      else if (!panel.hidden) selectTab(next);
    },
  };
}
