// The form of a mark: its running total, and a copy of it that outlives a reload.
import { byId } from "../dom.ts";

type Field = HTMLInputElement | HTMLTextAreaElement;

export class MarkForm {
  /** The address of the page, to which the form is sent. */
  readonly path: string;
  /** Whether it differs from what the server has. */
  changed = false;
  private readonly key: string;
  private sending = false;

  constructor(readonly element: HTMLFormElement) {
    this.path = element.getAttribute("action") ?? "";
    this.key = `mark ${element.dataset.marker} ${this.path}`;
    if ("unsaved" in element.dataset || this.restore()) this.touch();
    this.showTotal();
    element.addEventListener("input", () => this.touch());
    element.addEventListener("submit", () => {
      this.sending = true;
      // A form that is refused comes back with the page.
      this.store((storage) => storage.removeItem(this.key));
    });
    addEventListener("pageshow", () => {
      this.sending = false;
      this.showTotal();
    });
  }

  get items(): HTMLInputElement[] {
    return [...this.element.querySelectorAll<HTMLInputElement>('[name="item"]')];
  }

  get revision(): string {
    return this.field("revision").value;
  }

  save(): void {
    if (!this.sending) this.element.requestSubmit(byId("save"));
  }

  private field(name: string): Field {
    return this.element.elements.namedItem(name) as Field;
  }

  /** Saving a comment or adding an item loads the page anew, which must not lose the ticks. */
  private touch(): void {
    this.changed = true;
    byId("unsaved").hidden = false;
    this.showTotal();
    const typed = JSON.stringify([...new FormData(this.element)]);
    this.store((storage) => storage.setItem(this.key, typed));
  }

  private restore(): boolean {
    const kept = this.store((storage) => storage.getItem(this.key));
    if (!kept) return false;
    const typed = new URLSearchParams(JSON.parse(kept));
    for (const field of this.element.querySelectorAll<Field>("input[name], textarea")) {
      if (field instanceof HTMLInputElement && field.type === "checkbox") {
        field.checked = typed.getAll(field.name).includes(field.value);
      } else {
        field.value = typed.get(field.name) ?? field.value;
      }
    }
    return true;
  }

  private store<T>(use: (storage: Storage) => T): T | undefined {
    try {
      return use(sessionStorage);
    } catch {
      // A browser that keeps nothing can still mark.
      return undefined;
    }
  }

  private showTotal(): void {
    const { dataset } = this.element;
    const outOf = Number(dataset.outOf);
    const adjustment = Number(this.field("adjustment").value.replace(",", ".").replace("−", "-"));
    const sum = this.items
      .filter((item) => item.checked)
      .reduce((sum, item) => sum + Number(item.dataset.points), adjustment || 0);
    const total = Math.max(0, Math.min(outOf, ("fromFull" in dataset ? outOf : 0) + sum));
    byId("total").textContent = String(Math.round(total * 100) / 100);
  }
}
