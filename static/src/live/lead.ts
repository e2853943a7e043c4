// Follows the teacher's lead: a pause, and a move to another exercise.
import { byId, fill, h } from "../dom.ts";
import type { Draft } from "../draft/index.ts";
import { desk, exerciseAddress } from "./desk.ts";

declare module "./desk.ts" {
  interface DeskParts {
    moves: { class: number; count: number; slug: string } | null;
  }
}

export class Lead {
  /** Where the page goes as soon as the draft is saved. */
  private destination = "";
  private leaving = false;

  constructor(
    private readonly draft: Draft,
    private readonly saved: () => boolean,
  ) {
    desk.on("class", () => this.update());
    // A page that was opened after a move is where the student chose to be.
    let known: string | undefined;
    desk.on("moves", (move) => {
      const [before, now] = [known, `${move?.class}/${move?.count}`];
      known = now;
      if (before === undefined || before === now) return;
      const elsewhere = move?.count && move.slug !== byId("main").dataset.exercise;
      this.destination = elsewhere ? exerciseAddress(move.slug) : "";
      this.update();
      if (this.destination) void draft.flush().then(() => this.update());
    });
    // The Back button may bring the page back as it was left.
    window.addEventListener("pageshow", ({ persisted }) => {
      if (persisted && this.leaving) location.reload();
    });
  }

  /** Call it whenever the draft's state of saving changes. */
  update(): void {
    if (this.leaving) return;
    this.leaving = Boolean(this.destination) && this.saved();
    const live = desk.state.class;
    const paused = Boolean(live?.paused && live.here);
    this.draft.readOnly = paused || this.leaving;
    byId("main").classList.toggle("paused", paused);
    let text = paused ? "Your teacher has paused the editors. Your work is kept." : "";
    if (this.destination) text = "The class is moving on. You follow once your work is saved.";
    const note = byId("live-lead");
    note.hidden = !text;
    if (note.textContent !== text) fill(note, h("p", {}, text));
    if (this.leaving) location.assign(this.destination);
  }
}
