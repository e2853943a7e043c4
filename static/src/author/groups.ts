// Groups of tests that are scored together.
import { byId, h } from "../dom.ts";
import { type Editing, field, orderedList } from "./controls.ts";
import { across, Fields, type Options, tickBoxes } from "./fields.ts";
import type { Doc, Group } from "./types.ts";

const scorings: Options = [
  ["", "The sum of its tests"],
  ["all", "All or nothing"],
  ["min", "The lowest score"],
  ["max", "The highest score"],
  ["average", "The average"],
];

const nameOf = ({ keys }: Group) => keys.name ?? "";

/** Has all that names a group name another, or none for "". */
function repoint(doc: Doc, from: string, to: string): void {
  for (const { keys } of [...doc.tests, ...doc.groups]) if (keys?.group === from) keys.group = to;
  for (const group of doc.groups) {
    const names = (group.requires ?? []).map((name) => (name === from ? to : name));
    group.requires = names.filter(Boolean);
  }
}

export function showGroups(doc: Doc, editing: Editing): void {
  const list = byId("groups");
  const body = (group: Group, at: number, tools: HTMLElement) => {
    const fields = new Fields(group.keys, editing);
    const earlier: Options = doc.groups.slice(0, at).map((g) => [nameOf(g), nameOf(g)]);
    // Tests refer to a group by name, so one that is blank or taken is not taken up.
    const rename = (typed: string) => {
      const name = typed.trim();
      if (!name || doc.groups.some((other) => nameOf(other) === name)) return;
      repoint(doc, nameOf(group), name);
      group.keys.name = name;
    };
    const input = h("input");
    input.onchange = () => {
      input.value = nameOf(group);
      // Later groups list this one.
      const later = [...list.children].slice(at + 1);
      for (const [n, item] of later.entries()) {
        const other = doc.groups[at + 1 + n];
        const theirs = item.querySelector<HTMLElement>(".author-tools");
        if (other && theirs)
          item.firstElementChild?.replaceChildren(...body(other, at + 1 + n, theirs));
      }
    };
    const needs = (names: string[]) => {
      group.requires = names;
    };
    const listed = (group.requires ?? []).filter((name) => !earlier.some(([n]) => n === name));
    const choices: Options = [...earlier, ...listed.map((name): [string, string] => [name, name])];
    const parts = [
      h(
        "div",
        { class: "author-test" },
        field("Name", input, nameOf(group), editing, rename),
        tools,
      ),
      across(
        fields.choice("It earns", "scoring", scorings),
        fields.line("Worth", "points", "", "What its tests are worth"),
        (at > 0 || group.keys.group) &&
          fields.choice("Part of", "group", [["", "None"], ...earlier]),
      ),
      fields.tick("Skip its other tests once one has failed", "stop_on_failure"),
    ];
    if (choices.length === 0) return parts;
    return [
      ...parts,
      tickBoxes("Counts only after", choices, group.requires ?? [], editing, needs),
    ];
  };
  const removed = (group: Group) => repoint(doc, nameOf(group), "");
  const show = orderedList(list, doc.groups, "group", editing, body, () => false, removed);
  byId("add-group").onclick = () => {
    let number = doc.groups.length + 1;
    while (doc.groups.some((group) => nameOf(group) === `Group ${number}`)) number++;
    doc.groups.push({ keys: { name: `Group ${number}` } });
    editing.changed();
    show();
    list.lastElementChild?.querySelector("input")?.select();
  };
}
