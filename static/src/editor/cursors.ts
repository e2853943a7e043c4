// Shows other people's cursors and selections, each with a name.
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, type LayerMarker, layer } from "@codemirror/view";

export type RemoteCursor = { name: string; anchor: number; head: number };

/** Replaces all of a view's remote cursors. */
export const setCursors = StateEffect.define<readonly RemoteCursor[]>();

const hues = ["keyword", "number", "type", "string", "name"];

/** A person has the same colour on every screen. */
function hueOf(name: string): string {
  const sum = [...name].reduce((total, char) => total + (char.codePointAt(0) ?? 0), 0);
  return `cm-peer-${hues[sum % hues.length]}`;
}

const cursors = StateField.define<readonly RemoteCursor[]>({
  create: () => [],
  update(list, { changes, effects, newDoc }) {
    const given = effects.findLast((effect) => effect.is(setCursors));
    if (!given && (changes.empty || list.length === 0)) return list;
    const place = (at: number) => (given ? Math.min(at, newDoc.length) : changes.mapPos(at));
    const source: readonly RemoteCursor[] = given?.value ?? list;
    return source.map(({ name, anchor, head }) => ({
      name,
      anchor: place(anchor),
      head: place(head),
    }));
  },
});

const selections = EditorView.decorations.from(cursors, (list) =>
  Decoration.set(
    list
      .filter(({ anchor, head }) => anchor !== head)
      .map(({ name, anchor, head }) =>
        Decoration.mark({ class: `cm-peer-selection ${hueOf(name)}` }).range(
          Math.min(anchor, head),
          Math.max(anchor, head),
        ),
      ),
    true,
  ),
);

/** Drawn over the text and not in it, where it would get in the way of typing and of screen readers. */
class Caret implements LayerMarker {
  constructor(
    readonly name: string,
    readonly left: number,
    readonly top: number,
    readonly height: number,
  ) {}

  eq(other: Caret): boolean {
    const { name, left, top, height } = this;
    return (
      other.name === name && other.left === left && other.top === top && other.height === height
    );
  }

  draw(): HTMLElement {
    const caret = document.createElement("div");
    // On the first line there is no room above.
    caret.className = `cm-peer ${hueOf(this.name)} ${this.top < this.height ? "cm-peer-first" : ""}`;
    Object.assign(caret.style, {
      left: `${this.left}px`,
      top: `${this.top}px`,
      height: `${this.height}px`,
    });
    caret.appendChild(document.createElement("span")).textContent = this.name;
    return caret;
  }
}

const carets = layer({
  above: true,
  update: (update) =>
    update.viewportChanged ||
    update.startState.field(cursors, false) !== update.state.field(cursors),
  markers(view) {
    const list = view.state.field(cursors);
    if (list.length === 0) return [];
    const { scrollLeft, scrollTop } = view.scrollDOM;
    const frame = view.scrollDOM.getBoundingClientRect();
    return list.flatMap(({ name, head }) => {
      const at = view.coordsAtPos(head);
      if (!at) return [];
      return new Caret(
        name,
        at.left - frame.left + scrollLeft,
        at.top - frame.top + scrollTop,
        at.bottom - at.top,
      );
    });
  },
});

const look = EditorView.baseTheme({
  ...Object.fromEntries(
    hues.map((hue) => [`.cm-peer-${hue}`, { "--peer": `var(--code-${hue}, currentColor)` }]),
  ),
  ".cm-peer": { borderLeft: "2px solid var(--peer)", marginLeft: "-1px", pointerEvents: "none" },
  ".cm-peer > span": {
    position: "absolute",
    bottom: "100%",
    left: "-2px",
    maxWidth: "12rem",
    overflow: "hidden",
    textOverflow: "ellipsis",
    whiteSpace: "nowrap",
    padding: "0 0.3rem",
    borderRadius: "0.25rem 0.25rem 0.25rem 0",
    font: "600 0.6875rem/1.35 var(--sans)",
    background: "var(--peer)",
    color: "var(--surface)",
    // The name would hide the code behind it, so it shrinks to a flag once its cursor rests.
    transformOrigin: "bottom left",
    animation: "cm-peer-rest 0.2s 2.5s forwards",
  },
  ".cm-peer-first > span": {
    bottom: "auto",
    top: "100%",
    borderRadius: "0 0.25rem 0.25rem",
    transformOrigin: "top left",
  },
  "@keyframes cm-peer-rest": { to: { transform: "scale(0.3)" } },
  ".cm-peer-selection": { background: "color-mix(in srgb, var(--peer) 18%, transparent)" },
});

export const remoteCursors: Extension = [cursors, selections, carets, look];
