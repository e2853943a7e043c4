// Tab lists, with the keys that the WAI-ARIA pattern gives them.
import { byId } from "./dom.ts";

function tabsOf(list: HTMLElement): HTMLElement[] {
  return [...list.querySelectorAll<HTMLElement>("[role=tab]")];
}

/** Selects a tab, shows its panel and hides those of its siblings. */
export function selectTab(selected: HTMLElement): void {
  for (const tab of tabsOf(selected.parentElement ?? selected)) {
    tab.setAttribute("aria-selected", String(tab === selected));
    tab.tabIndex = tab === selected ? 0 : -1;
    byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== selected;
  }
}

/** Makes a tab list answer clicks and arrow keys, also for tabs added later. */
export function enableTabs(list: HTMLElement, onSelect?: (tab: HTMLElement) => void): void {
  const choose = (tab: HTMLElement | null | undefined) => {
    if (!tab) return;
    selectTab(tab);
    tab.focus();
    onSelect?.(tab);
  };
  list.addEventListener("click", (event) => {
    choose((event.target as Element).closest<HTMLElement>("[role=tab]"));
  });
  list.addEventListener("keydown", (event) => {
    const tabs = tabsOf(list);
    const at = tabs.indexOf(event.target as HTMLElement);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(tabs.at(to % tabs.length));
  });
}
