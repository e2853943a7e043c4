// The help queue: a panel, a sign on each tile, and the question of an opened student.
import { announce, fill, h } from "../dom.ts";
import { button } from "./controls.ts";
import { addPanel, emptyPanel } from "./panel.ts";
import type { Projector } from "./projector.ts";
import { arrange } from "./steady.ts";
import type { StudentDialog } from "./student.ts";
import type { Student } from "./types.ts";
import type { Wall } from "./wall.ts";

interface Hand {
  id: number;
  student: number;
  question: string;
  raised: string;
  helper: string;
  mine: boolean;
  free: boolean;
}

declare module "./types.ts" {
  interface WallParts {
    help: Hand[];
  }
}

/** A raised hand outweighs anything that the wall works out for itself. */
const NEED = 10_000;
const MINUTE_MS = 60_000;

/** A hand's card. Its buttons stay while the rest changes, so that a click is never lost. */
class Card {
  private readonly name: HTMLElement;
  private readonly waited = h("span", { class: "group-detail" });
  private readonly question = h("p", { class: "mistake-text" });
  private readonly state = h("span");
  private readonly claim: HTMLElement;
  private readonly release: HTMLElement;
  private readonly done: HTMLElement;
  readonly element: HTMLElement;

  constructor(
    private readonly wall: Wall,
    private readonly projector: Projector,
    id: number,
    open?: () => void,
  ) {
    const answer = (type: string) => () => wall.channel.ask(type, { hand: id });
    this.name = open ? button("", open, "small quiet hand-name") : h("span", { class: "hand" });
    this.claim = button("Claim", answer("claim"), "small primary");
    this.release = button("Release", answer("release"));
    this.done = button("Done", answer("helped"));
    this.element = h(
      open ? "li" : "div",
      { class: "hand-card" },
      h("div", { class: "row" }, this.name, this.waited),
      this.question,
      h("div", { class: "row" }, this.state, this.claim, this.release, this.done),
    );
  }

  draw(hand: Hand, student: Student): void {
    const minutes = Math.floor((Date.now() - Date.parse(hand.raised)) / MINUTE_MS);
    const gone = student.presence === "gone" ? ", gone" : "";
    const helper = hand.mine ? "you" : this.projector.on ? "a teacher" : hand.helper;
    const focused = this.claim === document.activeElement;
    if (this.name.tagName === "BUTTON") say(this.name, this.wall.nameOf(student));
    say(this.waited, (minutes < 1 ? "just now" : `${minutes} min`) + gone);
    say(this.question, this.projector.mask(hand.question));
    say(this.state, hand.helper ? `Claimed by ${helper}` : "Waiting");
    this.state.className = `badge ${hand.helper ? "info" : "warn"}`;
    this.claim.hidden = Boolean(hand.helper);
    this.release.hidden = !hand.helper || !hand.free;
    this.done.hidden = !hand.free;
    if (focused && hand.mine) this.done.focus();
  }
}

function say(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function showQueue(wall: Wall, projector: Projector, dialog: StudentDialog): void {
  const panel = addPanel("help", "Help");
  const list = h("ol", { class: "groups" });
  const empty = emptyPanel(
    "No hands are up",
    "Students who raise a hand are listed here in turn. Claim one, and the other staff see that it is yours.",
  );
  panel.body.append(empty, list);

  let hands = new Map<number, Hand>();
  wall.needs.push(({ id }) => {
    const hand = hands.get(id);
    return !hand ? 0 : hand.helper ? NEED : 2 * NEED;
  });
  wall.badges.push(({ id }) => {
    const hand = hands.get(id);
    const label = hand?.helper ? "Being helped" : "Hand raised";
    const sign = {
      class: `hand-sign ${hand?.helper ? "info" : "warn"}`,
      role: "img",
      title: label,
    };
    return hand && h("span", { ...sign, "aria-label": label }, h("span", { class: "hand" }));
  });

  let cards = new Map<number, Card>();
  const draw = () => {
    const before = cards;
    cards = new Map();
    for (const hand of hands.values()) {
      const student = wall.students.get(hand.student);
      if (!student) continue;
      const open = () => dialog.open(hand.student);
      const card = before.get(hand.id) ?? new Card(wall, projector, hand.id, open);
      card.draw(hand, student);
      cards.set(hand.id, card);
    }
    const focused = list.contains(document.activeElement);
    arrange(
      list,
      [...cards.values()].map((card) => card.element),
    );
    if (focused && !list.contains(document.activeElement)) panel.body.focus();
    empty.hidden = cards.size > 0;
    panel.count(cards.size);
    panel.tab.classList.toggle(
      "calling",
      [...hands.values()].some((hand) => !hand.helper),
    );
  };
  wall.onRedraw(draw);
  window.setInterval(draw, MINUTE_MS / 4);
  wall.channel.on("help", (queue, fresh) => {
    const newcomer = queue.findLast((hand) => !hands.has(hand.student));
    const student = newcomer && wall.students.get(newcomer.student);
    if (student && !fresh) announce(`${wall.nameOf(student)} has raised a hand.`);
    hands = new Map(queue.map((hand) => [hand.student, hand]));
    wall.redraw();
  });
}

/** Shows an opened student's question above their code, while their hand is up. */
export function showQuestion(
  wall: Wall,
  projector: Projector,
  student: Student,
  body: HTMLElement,
  closed: AbortSignal,
): void {
  const place = h("div", { class: "question" });
  body.before(place);
  closed.addEventListener("abort", () => place.remove());
  const draw = (queue: Hand[]) => {
    const hand = queue.find((hand) => hand.student === student.id);
    if (hand?.id !== shown?.id) {
      shown = hand && { id: hand.id, card: new Card(wall, projector, hand.id) };
      fill(place, shown?.card.element);
    }
    if (hand) shown?.card.draw(hand, student);
  };
  let shown: { id: number; card: Card } | undefined;
  wall.channel.on("help", draw, closed);
}
