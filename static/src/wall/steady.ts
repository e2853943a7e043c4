// Keeps a list that sorts itself from moving under the pointer or the keyboard.

export class Steady<Key> {
  /** Whether the last order was kept from being the wanted one. */
  stale = false;
  private pointing = false;
  private last: Key[] = [];

  /** onRelease is called when the list may move again. */
  constructor(
    private readonly list: HTMLElement,
    onRelease: () => void,
  ) {
    list.addEventListener("pointermove", (event) => {
      this.pointing = event.pointerType !== "touch";
    });
    list.addEventListener("pointerleave", () => {
      this.pointing = false;
      if (this.stale) onRelease();
    });
    list.addEventListener("focusout", () => this.stale && window.setTimeout(onRelease));
  }

  /** Lets the next order be the wanted one. */
  reset(): void {
    this.last = [];
  }

  /** The wanted order or, while the list is held, the last one with newcomers at its end. */
  order(wanted: Key[], exists: (key: Key) => boolean): Key[] {
    const held = this.pointing || this.list.querySelector(":focus-visible");
    const order = held ? [...new Set([...this.last.filter(exists), ...wanted])] : wanted;
    this.stale = order.some((key, i) => key !== wanted[i]);
    this.last = order;
    return order;
  }
}

/** Makes these the children of parent. Those that stay in order are not touched, and so keep the focus. */
export function arrange(parent: Element, children: Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
