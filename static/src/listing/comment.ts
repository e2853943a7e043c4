// Opens the form for a comment under a line, without leaving the page.
import { byId } from "../dom.ts";

function openForm(file: string, number: HTMLElement): void {
  let last = number.parentElement as Element;
  while (last.nextElementSibling?.matches(".line-comment")) last = last.nextElementSibling;
  if (!last.matches("form")) {
    const form = newForm(file, number);
    last.after(form);
    last = form;
  }
  last.querySelector("textarea")?.focus();
}

function newForm(file: string, number: HTMLElement): HTMLFormElement {
  const template = byId<HTMLTemplateElement>("comment-template").content;
  const form = document.importNode(template, true).querySelector("form") as HTMLFormElement;
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
  field("file").value = file;
  field("line").value = number.dataset.line ?? "";
  form.querySelector("label span")?.replaceChildren(`Your comment on line ${number.dataset.line}`);
  const close = (event: Event) => {
    event.preventDefault();
    form.remove();
    number.focus();
  };
  form.querySelector("a")?.addEventListener("click", close);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !field("body").value) close(event);
  });
  return form;
}

/** Makes a listing's line numbers one stop for Tab, with the arrow keys moving between them. */
function rove(listing: HTMLElement): void {
  const numbers = [...listing.querySelectorAll<HTMLElement>("a[data-line]")];
  let stop = numbers[0];
  for (const number of numbers.slice(1)) number.tabIndex = -1;
  listing.addEventListener("focusin", ({ target }) => {
    if (!stop || !numbers.includes(target as HTMLElement)) return;
    stop.tabIndex = -1;
    stop = target as HTMLElement;
    stop.tabIndex = 0;
  });
  listing.addEventListener("keydown", (event) => {
    const at = numbers.indexOf(event.target as HTMLElement);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: numbers.length - 1 }[event.key];
    if (at < 0 || to === undefined) return;
    event.preventDefault();
    numbers[to]?.focus();
  });
}

/** Saving one comment loads the page anew, so this guards what is typed in any other. */
export function guardUnsaved(): void {
  let saving: EventTarget | null = null;
  document.addEventListener("submit", (event) => {
    saving = event.target;
  });
  addEventListener("beforeunload", (event) => {
    const fields = [...document.querySelectorAll<HTMLTextAreaElement>(".line-comment textarea")];
    if (fields.some((f) => f.form !== saving && f.value !== f.defaultValue)) event.preventDefault();
    saving = null;
  });
}

export function allowComments(listing: HTMLElement): void {
  rove(listing);
  listing.addEventListener("click", (event) => {
    const target = event.target as HTMLElement;
    const number = target.closest(".code-line")?.querySelector<HTMLElement>("a[data-line]");
    // Someone who drags over code wants to copy it.
    if (!number || (target !== number && getSelection()?.isCollapsed === false)) return;
    event.preventDefault();
    openForm(listing.dataset.file ?? "", number);
  });
  listing.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    (event.target as HTMLElement).closest("form")?.requestSubmit();
  });
}
