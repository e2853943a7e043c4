// Small helpers for finding and building elements. Nothing here parses HTML,
// so whatever a student or a program wrote stays text.

/** What an element can hold. Falsy values are left out. */
export type Child = Node | string | false | undefined;

/** Builds an element. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

/** Replaces what an element holds. */
export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Finds an element that the server always renders. */
export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as E;
}

/** Builds a message box. */
export function notice(tone: "info" | "warn" | "bad", ...children: Child[]): HTMLElement {
  return h("div", { class: `notice ${tone}` }, ...children);
}

/** Tells screen readers, through the page's one status region. */
export function announce(text: string): void {
  fill(byId("announcer"), h("p", {}, text));
}

/** Gives its action to a button that the server rendered disabled. */
export function enableButton(id: string, action: () => void): void {
  const button = byId<HTMLButtonElement>(id);
  button.disabled = false;
  // The second click of a double click would stop a run, or submit again.
  button.onclick = (event) => event.detail < 2 && action();
}

/** One of the pictures in styles/icons.css. It says nothing to a screen reader. */
export function icon(name: string): HTMLElement {
  return h("span", { class: `icon icon-${name}` });
}
