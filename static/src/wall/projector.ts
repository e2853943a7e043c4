// Projector mode: large type, no names and nothing that a hidden test holds. It is in the address,
// so that a reload shows none either.
import type { Extension } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, WidgetType } from "@codemirror/view";
import { byId, h } from "../dom.ts";
import type { Choice } from "./choice.ts";
import { button } from "./controls.ts";
import type { Grid } from "./grid.ts";
import { dots, hide, WORD, wordsOf } from "./names.ts";
import type { Student, Tile } from "./types.ts";
import type { Wall } from "./wall.ts";

class Dots extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq(other: Dots): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    return h("span", {}, this.text);
  }
}

export class Projector {
  on = new URLSearchParams(location.search).has("projector");
  private readonly numbers = new Map<number, number>();
  /** The tiles as they came, of which the wall holds masked copies. */
  private readonly tiles = new Map<number, Tile>();
  /** Likewise the headings of mistakes, which may quote a program's output. */
  private readonly headings = new WeakMap<object, string>();
  private words: Set<string> | undefined;

  /** Make it before whatever draws the wall's parts, so that it hears of them first. */
  constructor(private readonly wall: Wall) {
    wall.channel.on("rows", () => {
      this.words = undefined;
    });
    wall.channel.on("groups", () => this.maskHeadings());
    wall.nameOf = (student) => (this.on ? `Student ${this.number(student)}` : student.name);
    wall.channel.on("tiles", (changes) => {
      for (const [id, tile] of Object.entries(changes)) {
        if (tile) this.setTile(Number(id), tile);
        else this.tiles.delete(Number(id));
      }
    });
  }

  /** Adds the button. */
  enable(grid: Grid, choice: Choice): void {
    const apply = () => {
      toggle.ariaPressed = String(this.on);
      document.documentElement.classList.toggle("projector", this.on);
      for (const [id, tile] of this.tiles) this.setTile(id, tile);
      this.maskHeadings();
      if (choice.group) choice.narrow(undefined);
      // What is sought is a name.
      const find = byId<HTMLInputElement>("wall-find");
      find.value = "";
      byId("announcer").replaceChildren();
      grid.measure();
      this.wall.redraw();
    };
    const flip = () => {
      this.on = !this.on;
      history.replaceState(null, "", location.pathname + (this.on ? "?projector" : ""));
      apply();
    };
    const toggle = button("Projector", flip, "");
    byId("wall-tools").append(toggle);
    apply();
  }

  /** A text as it may be shown. */
  mask(text: string): string {
    return this.on ? hide(this.names, text) : text;
  }

  /** Hides names in an editor. The mode cannot change while one is open. */
  extension(): Extension {
    if (!this.on) return [];
    const words = this.names;
    const matcher = new MatchDecorator({
      regexp: new RegExp(WORD),
      decoration: ([word]) =>
        words.has(word) ? Decoration.replace({ widget: new Dots(dots(word)) }) : null,
    });
    return ViewPlugin.define(
      (view) => ({
        found: matcher.createDeco(view),
        update(update) {
          this.found = matcher.updateDeco(update, this.found);
        },
      }),
      { decorations: (plugin) => plugin.found },
    );
  }

  private get names(): Set<string> {
    this.words ??= wordsOf([...this.wall.students.values()].map((student) => student.name));
    return this.words;
  }

  /** A hidden test's mistake may quote its input or its expected output. */
  private maskMistake(text: string, hidden = false): string {
    return this.on && hidden ? "Fails a hidden test." : this.mask(text);
  }

  private setTile(id: number, tile: Tile): void {
    this.tiles.set(id, tile);
    const output = tile.output && this.maskMistake(tile.output, tile.hidden);
    this.wall.tiles.set(id, { ...tile, code: this.mask(tile.code), output });
  }

  private maskHeadings(): void {
    for (const group of this.wall.channel.state.groups ?? []) {
      const heading = this.headings.get(group) ?? group.heading;
      this.headings.set(group, heading);
      group.heading = this.maskMistake(heading, group.hidden);
    }
  }

  /** Numbers are dealt at random, since the order of a class list would give the names away. */
  private number(student: Student): number {
    if (!this.numbers.has(student.id)) {
      const here = [...this.wall.students.values()].filter((s) => s.presence !== "absent");
      const ids = new Set(
        [student, ...here].map((s) => s.id).filter((id) => !this.numbers.has(id)),
      );
      const drawn = [...ids].map((id) => ({ id, lot: Math.random() }));
      for (const { id } of drawn.sort((a, b) => a.lot - b.lot)) {
        this.numbers.set(id, this.numbers.size + 1);
      }
    }
    return this.numbers.get(student.id) ?? 0;
  }
}
