// The buttons, the slider and the keys that move through the steps.
import { h } from "../dom.ts";

export type Move = "first" | "back" | "forward" | "last" | "over" | "back over";

const KEYS: Record<string, [plain: Move, shifted: Move]> = {
  ArrowLeft: ["back", "back over"],
  ArrowRight: ["forward", "over"],
  Home: ["first", "first"],
  End: ["last", "last"],
};

export class Controls {
  private readonly slider = h("input", { type: "range", min: "1", "aria-label": "Step" });
  private readonly position = h("span", { class: "position" });
  private readonly backs: HTMLElement[];
  private readonly forwards: HTMLElement[];
  readonly next: HTMLElement;
  readonly element: HTMLElement;

  /** The keys work anywhere in panel. */
  constructor(panel: HTMLElement, move: (how: Move) => void, goTo: (at: number) => void) {
    const button = (how: Move, label: string, title: string, look = "") => {
      const element = h("button", { type: "button", class: `button small ${look}`, title }, label);
      element.onclick = () => move(how);
      return element;
    };
    this.next = button("forward", "Next", "One step forward (→)", "primary");
    this.backs = [
      button("first", "First", "The first step (Home)"),
      button("back", "Back", "One step back (←)"),
    ];
    this.forwards = [
      this.next,
      button("over", "Over", "The next step that is not inside a call (Shift+→)"),
      button("last", "Last", "The last step (End)"),
    ];
    const buttons = [...this.backs, ...this.forwards];
    this.element = h("div", { class: "step-controls" }, ...buttons, this.slider, this.position);
    this.slider.oninput = () => goTo(this.slider.valueAsNumber - 1);
    panel.addEventListener("keydown", (event) => {
      const how = KEYS[event.key]?.[event.shiftKey ? 1 : 0];
      // A text field and what scrolls sideways have their own use for these keys.
      const own = (event.target as Element).closest("form, .memory-view, .gallery");
      if (!how || own || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      move(how);
    });
  }

  show(at: number, total: number): void {
    const text = `${Math.min(at + 1, total)} of ${total}`;
    Object.assign(this.slider, { max: `${total}`, value: `${at + 1}` });
    this.slider.setAttribute("aria-valuetext", text);
    this.position.textContent = text;
    // Not disabled, which would throw the keyboard's focus out at either end.
    for (const button of this.backs) button.setAttribute("aria-disabled", `${at <= 0}`);
    for (const button of this.forwards) button.setAttribute("aria-disabled", `${at >= total - 1}`);
  }
}
