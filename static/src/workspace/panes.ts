// The dividers between the panes, and the key that goes from pane to pane.
import { h } from "../dom.ts";
import { recall, remember } from "../remember.ts";

/** In percent of the panes' width or height. */
const [LEAST, MOST, STEP] = [15, 85, 3];

function divider(panes: HTMLElement, axis: "x" | "y", label: string): HTMLElement {
  const bar = h("div", {
    class: `divider divider-${axis}`,
    role: "separator",
    tabindex: "0",
    title: "Drag to resize. Double-click to reset.",
    "aria-label": label,
    "aria-orientation": axis === "x" ? "vertical" : "horizontal",
    "aria-valuemin": String(LEAST),
    "aria-valuemax": String(MOST),
  });
  // The style sheet names the variable that the divider sets, since a page may have two panes or three.
  const variable = () => getComputedStyle(bar).getPropertyValue("--sets").trim();
  const value = () =>
    Number.parseFloat(getComputedStyle(panes).getPropertyValue(`--${variable()}`));
  const show = () => bar.setAttribute("aria-valuenow", String(Math.round(value() || 50)));
  const set = (percent: number | null) => {
    const text = percent === null ? null : Math.max(LEAST, Math.min(percent, MOST)).toFixed(1);
    panes.style.setProperty(`--${variable()}`, text && `${text}%`);
    remember(variable(), text);
    show();
  };
  bar.onpointerdown = (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  };
  bar.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!bar.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = panes.getBoundingClientRect();
    set(100 * (axis === "x" ? (clientX - left) / width : (clientY - top) / height));
  };
  bar.ondblclick = () => set(null);
  bar.onfocus = show;
  bar.onkeydown = (event) => {
    const [less, more] = axis === "x" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const keys = { [less]: value() - STEP, [more]: value() + STEP, Home: LEAST, End: MOST };
    const to = event.key === "Enter" ? null : keys[event.key as keyof typeof keys];
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    set(to);
  };
  panes.append(bar);
  show();
  return bar;
}

export function enableDividers(panes: HTMLElement): void {
  for (const name of ["split-side", "split-editor", "split-console"]) {
    const kept = Number(recall(name));
    if (kept >= LEAST && kept <= MOST) panes.style.setProperty(`--${name}`, `${kept}%`);
  }
  divider(panes, "x", "Width of the left pane");
  divider(panes, "y", "Height of the editor");
}

/** Where the keyboard lands in a pane: the first of these that is shown. */
const LANDINGS = [
  "#editors .cm-content",
  "textarea:enabled",
  "[role=tabpanel][tabindex]",
  "[aria-selected=true]",
  "button:enabled",
];

/** Moves the focus to the next of the toolbar and the panes, or with -1 to the one before. */
export function focusPane(root: HTMLElement, step: 1 | -1): void {
  const stops = [...root.querySelectorAll<HTMLElement>(".toolbar, .panes > .pane")];
  const at = stops.findIndex((stop) => stop.contains(document.activeElement));
  for (let n = 1; n <= stops.length; n++) {
    const stop = stops.at((Math.max(at, step > 0 ? -1 : 0) + n * step) % stops.length);
    for (const landing of LANDINGS.flatMap((s) => [
      ...(stop?.querySelectorAll<HTMLElement>(s) ?? []),
    ])) {
      landing.focus();
      if (document.activeElement === landing) return;
    }
  }
}
