// The class by mistake, and the hints that were kept.
import { explain } from "../api.ts";
import { announce, fill, h } from "../dom.ts";
import { count } from "../format.ts";
import type { Choice } from "./choice.ts";
import { writeToGroup } from "./message.ts";
import { addPanel, emptyPanel } from "./panel.ts";
import { arrange, Steady } from "./steady.ts";
import type { Group, Hint } from "./types.ts";
import type { Wall } from "./wall.ts";

const MAX_NAMES = 5;

/** A group's card. Its buttons stay while the rest changes, so that a click is never lost. */
class Card {
  private readonly size = h("strong");
  private readonly heading = h("span", { class: "mistake-text" });
  private readonly detail = h("span", { class: "group-detail" });
  private readonly people = h("span", { class: "group-detail" });
  private readonly kept = h("span", { class: "badge good" }, "Hint kept");
  private readonly write = h("button", { class: "button small" }, "Message");
  private readonly pick = h(
    "button",
    { class: "group-pick" },
    this.heading,
    this.detail,
    this.people,
  );
  readonly element = h(
    "li",
    { class: "group-card" },
    h("div", { class: "group-head" }, this.size, this.write),
    this.pick,
    this.kept,
  );

  draw(wall: Wall, choice: Choice, group: Group): void {
    const students = group.students.flatMap((id) => wall.students.get(id) ?? []);
    const more = students.length - MAX_NAMES;
    const named = students.slice(0, MAX_NAMES).map((student) => wall.nameOf(student));
    const test = group.test && `${group.hidden ? "Hidden test" : "Test"} “${group.test}”`;
    const where = [wall.exerciseLabel(group.exercise), test ?? (group.hidden && "Hidden tests")];
    const chosen = choice.group?.id === group.id;
    this.size.textContent = count(group.students.length, "student");
    this.heading.textContent = group.heading;
    this.detail.textContent = where.filter(Boolean).join(" · ");
    this.people.textContent = named.join(", ") + (more > 0 ? ` and ${more} more` : "");
    this.kept.hidden = !wall.channel.state.hints?.some((hint) => hint.group === group.id);
    const share = group.students.length / (wall.channel.state.figures?.participants || 1);
    this.element.style.setProperty("--share", String(share));
    this.pick.title = chosen ? "Show everybody" : "Show only these students";
    this.pick.setAttribute("aria-pressed", String(chosen));
    this.pick.onclick = () => choice.narrow(chosen ? undefined : group);
    this.write.onclick = () => writeToGroup(wall, group);
  }
}

export function showGroups(wall: Wall, choice: Choice): void {
  const panel = addPanel("groups", "Mistakes");
  const list = h("ul", { class: "groups" });
  const empty = emptyPanel(
    "No mistakes so far",
    "When runs and tests go wrong, students are grouped here by what went wrong, and you can write to a whole group at once.",
  );
  panel.body.append(empty, list);
  const known = new Map<string, { card: Card; group: Group }>();
  const steady = new Steady<string>(list, () => draw());
  const draw = () => {
    const groups = wall.channel.state.groups ?? [];
    for (const entry of known.values()) entry.group = { ...entry.group, students: [] };
    for (const group of groups) {
      known.set(group.id, { card: known.get(group.id)?.card ?? new Card(), group });
    }
    const ids = groups.map((group) => group.id);
    const order = steady.order(ids, () => true);
    for (const [id, { card, group }] of known) {
      if (order.includes(id)) card.draw(wall, choice, group);
      else known.delete(id);
    }
    const cards = order.flatMap((id) => known.get(id)?.card.element ?? []);
    arrange(list, cards);
    empty.hidden = order.length > 0;
    panel.count(groups.length);
  };
  wall.channel.on("groups", draw);
  wall.channel.on("hints", draw);
  wall.onRedraw(draw);
}

export function showHints(wall: Wall): void {
  const panel = addPanel("hints", "Kept hints");
  const card = (hint: Hint) => {
    const remove = h("button", { class: "button small" }, "Remove");
    remove.onclick = () => {
      panel.body.focus();
      wall.channel.ask("forget", { hint: hint.id }).then(
        () => announce("The hint was removed."),
        (error) => remove.parentElement?.after(h("p", { role: "alert" }, explain(error))),
      );
    };
    const given = `Given to ${count(hint.given, "student")}`;
    return h(
      "li",
      { class: "group-card hint" },
      h("div", { class: "group-head" }, h("strong", {}, given), remove),
      // It may quote a name or a hidden test, and so is not for a projector.
      h("span", { class: "mistake-text named" }, hint.heading),
      h("span", { class: "group-detail" }, wall.exerciseLabel(hint.exercise)),
      h("blockquote", {}, hint.body),
    );
  };
  const empty = emptyPanel(
    "No hints kept",
    "When you write to a group, keep the message as a hint. Whoever makes that mistake later gets it at once, at home too.",
  );
  wall.channel.on("hints", (hints) => {
    fill(panel.body, hints.length ? h("ul", { class: "groups" }, ...hints.map(card)) : empty);
    panel.count(hints.length);
  });
}
