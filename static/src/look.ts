// The choice of theme and of the size of code. entries/look.ts applies them to each new page.
// What draws by itself, as a terminal does, listens on the window for LOOK.
import { h } from "./dom.ts";
import { remember } from "./remember.ts";

export const LOOK = "sparkler:look";
export const CODE_SIZES = [10, 11, 12, 13, 14, 16, 18, 20, 24, 28, 32];

const root = document.documentElement;
const changed = () => window.dispatchEvent(new Event(LOOK));

/** In pixels. */
export function codeSize(): number {
  return Number.parseFloat(getComputedStyle(root).getPropertyValue("--code-size"));
}

export function setCodeSize(pixels: number): void {
  root.style.setProperty("--code-size", `${pixels}px`);
  remember("code-size", String(pixels));
  changed();
}

export function themeSwitch(): HTMLElement {
  const names = { system: "Same as this device", light: "Light", dark: "Dark" };
  const options = Object.entries(names).map(([value, name]) => h("option", { value }, name));
  const select = h("select", { "aria-label": "Theme", title: "Theme" }, ...options);
  const icon = h("span");
  const show = () => {
    select.value = root.dataset.theme ?? "system";
    icon.className = `icon icon-${select.value}`;
  };
  select.onchange = () => {
    if (select.value === "system") delete root.dataset.theme;
    else root.dataset.theme = select.value;
    remember("theme", root.dataset.theme ?? null);
    changed();
  };
  show();
  window.addEventListener(LOOK, show);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed);
  return h("span", { class: "theme-switch" }, icon, select);
}
