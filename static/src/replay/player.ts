// Where on the timeline the page is, and how that moves by itself.

import { item } from "./item.ts";
import type { Timeline } from "./timeline.ts";

/** A tab that was hidden goes on where it was. */
const LONGEST_FRAME_MS = 250;

export class Player {
  index: number;
  speed = 1;
  #frame: number | undefined;

  constructor(
    readonly timeline: Timeline,
    private readonly onChange: () => void,
  ) {
    this.index = this.last;
  }

  get last(): number {
    return this.timeline.moments.length - 1;
  }

  get playing(): boolean {
    return this.#frame !== undefined;
  }

  /** Stops at a moment. */
  go(index: number): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    this.index = Math.max(0, Math.min(index, this.last));
    this.onChange();
  }

  /** Goes to the next or the previous mark, or past the last of them to that end. */
  skip(direction: 1 | -1): void {
    const { timeline, index } = this;
    if (direction > 0) this.go(timeline.marks[timeline.markUpTo(index) + 1] ?? this.last);
    else this.go(timeline.marks[timeline.markUpTo(index - 1)] ?? 0);
  }

  toggle(): void {
    if (this.playing) this.go(this.index);
    else this.#play();
  }

  #play(): void {
    const { moments } = this.timeline;
    if (this.index === this.last) this.index = 0;
    let [spent, before] = [0, performance.now()];
    const tick = (now: number) => {
      spent += Math.min(now - before, LONGEST_FRAME_MS) * this.speed;
      before = now;
      const from = this.index;
      while (this.index < this.last && spent >= item(moments, this.index).hold) {
        spent -= item(moments, this.index++).hold;
      }
      this.#frame = this.index < this.last ? requestAnimationFrame(tick) : undefined;
      if (this.index !== from || !this.playing) this.onChange();
    };
    this.#frame = requestAnimationFrame(tick);
    this.onChange();
  }
}
