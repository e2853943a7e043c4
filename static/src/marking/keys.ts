// Marking by keyboard.
import { announce, byId } from "../dom.ts";
import { recall, remember } from "../remember.ts";
import type { MarkForm } from "./form.ts";

const SETTING = "marking-keys";
const TYPED_IN = 'textarea, select, input:not([type="checkbox"])';

export function enableKeys(form: MarkForm): void {
  const wanted = byId<HTMLInputElement>("keys");
  wanted.checked = recall(SETTING) !== "off";
  wanted.onchange = () => remember(SETTING, wanted.checked ? "on" : "off");

  const next = byId("next");
  next.addEventListener("click", (event) => {
    if (!form.changed) return;
    event.preventDefault();
    form.save();
  });

  form.element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.save();
  });

  document.addEventListener("keydown", (event) => {
    // A key that is held down would go on marking page after page.
    if (!wanted.checked || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).matches(TYPED_IN)) return;
    const key = event.key.toLowerCase();
    const item = /^[1-9]$/.test(key) && form.items[Number(key) - 1];
    if (item) {
      item.click();
      const title = item.parentElement?.querySelector("bdi")?.textContent;
      announce(`${item.checked ? "Ticked" : "Unticked"}: ${title}`);
    } else if (key === "s") form.save();
    else if (key === "n") next.click();
    else return;
    event.preventDefault();
  });
}
