// What the wall's modules share: the connection, the students, and the places to add to.
import { byId, type Child } from "../dom.ts";
import { Channel } from "../live/channel.ts";
import type { Exercise } from "../live/desk.ts";
import type { Student, Tile, WallParts } from "./types.ts";

/** Scrolling changes what is on screen far more often than the server needs to hear. */
const SHOW_GAP_MS = 100;

interface Screen {
  students: number[];
  opened: number;
  /** The one exercise that the wall is narrowed to, or 0. */
  exercise: number;
}

export class Wall {
  readonly root = byId("main");
  readonly channel = new Channel<WallParts>(`/ws/live/${this.root.dataset.class}`);
  readonly students = new Map<number, Student>();
  /** Only those on screen have one. */
  readonly tiles = new Map<number, Tile>();

  /** Each may put something beside a student's name, such as a raised hand. */
  readonly badges: ((student: Student) => Child)[] = [];
  /** Each may add to how much a student needs help. */
  readonly needs: ((student: Student) => number)[] = [(student) => student.need ?? 0];
  /** What a student is called on screen. */
  nameOf = (student: Student): string => student.name;

  private readonly screen: Screen = { students: [], opened: 0, exercise: 0 };
  private readonly redraws: (() => void)[] = [];
  private timer = 0;

  constructor() {
    this.channel.on("rows", (changes, fresh) => {
      if (fresh) this.students.clear();
      for (const [id, row] of Object.entries(changes)) {
        if (row) this.students.set(Number(id), { ...row, id: Number(id) });
        else this.students.delete(Number(id));
      }
      this.redraw();
    });
    this.channel.on("tiles", (changes) => {
      for (const [id, tile] of Object.entries(changes)) {
        if (tile) this.tiles.set(Number(id), tile);
        else this.tiles.delete(Number(id));
      }
    });
    this.channel.onConnection((connected) => connected && this.show({}));
    document.addEventListener("visibilitychange", () => this.show({}));
  }

  /** Hears when students have changed, or what `badges`, `needs` or `nameOf` say of them. */
  onRedraw(redraw: () => void): void {
    this.redraws.push(redraw);
  }

  redraw(): void {
    for (const redraw of this.redraws) redraw();
  }

  need(student: Student): number {
    return this.needs.reduce((sum, need) => sum + need(student), 0);
  }

  exercise(id: number): Exercise | undefined {
    return this.channel.state.class?.exercises.find((exercise) => exercise.id === id);
  }

  /** An exercise's title, where the class has several to tell apart. */
  exerciseLabel(id: number): string {
    const several = (this.channel.state.class?.exercises.length ?? 0) > 1;
    return several ? (this.exercise(id)?.title ?? "") : "";
  }

  /** Tells the server what is on screen. Nobody is watching a hidden tab. */
  show(change: Partial<Screen>): void {
    Object.assign(this.screen, change);
    this.timer ||= window.setTimeout(() => {
      this.timer = 0;
      const { exercise } = this.screen;
      this.channel.tell("show", document.hidden ? { exercise } : this.screen);
    }, SHOW_GAP_MS);
  }
}
