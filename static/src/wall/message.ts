// The dialog for writing to a group or to one student.
import { explain } from "../api.ts";
import { byId, h } from "../dom.ts";
import { count } from "../format.ts";
import type { Group, Student } from "./types.ts";
import type { Wall } from "./wall.ts";

const TOAST_MS = 4000;

/** What was typed and not sent, by whom it was for. */
const unsent = new Map<string, string>();

export function writeToGroup(wall: Wall, group: Group): void {
  compose(wall, `Write to ${count(group.students.length, "student")}`, { group: group.id }, group);
}

export function writeToStudent(wall: Wall, student: Student): void {
  compose(wall, `Write to ${wall.nameOf(student)}`, { student: student.id });
}

/** Says for a moment that something has been done. */
export function toast(text: string): void {
  const note = h("p", { class: "toast", role: "status" });
  (document.querySelector("dialog[open]") ?? document.body).append(note);
  note.textContent = text;
  window.setTimeout(() => note.remove(), TOAST_MS);
}

function compose(wall: Wall, title: string, to: object, group?: Group): void {
  const dialog = byId<HTMLDialogElement>("message-dialog");
  const body = byId<HTMLTextAreaElement>("message-body");
  const keep = byId<HTMLInputElement>("message-keep");
  const send = byId<HTMLButtonElement>("message-send");
  const problem = byId("message-problem");
  const key = JSON.stringify(to);
  byId("message-title").textContent = title;
  byId("message-about").textContent = group?.heading ?? "";
  byId("message-about").hidden = byId("message-keeping").hidden = !group;
  byId("message-hidden").hidden = !group?.hidden;
  problem.hidden = true;
  keep.checked = false;
  body.value = unsent.get(key) ?? "";
  body.oninput = () => unsent.set(key, body.value);
  body.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send.click();
  };
  byId("message-cancel").onclick = () => dialog.close();
  byId("message-form").onsubmit = async (event) => {
    event.preventDefault();
    send.disabled = true;
    try {
      const request = { ...to, body: body.value, keep: keep.checked };
      const sent = await wall.channel.ask<number>("message", request);
      unsent.delete(key);
      dialog.close();
      toast(`Sent to ${count(sent, "student")}${request.keep ? ", and kept as a hint" : ""}.`);
    } catch (error) {
      problem.hidden = false;
      problem.textContent = explain(error);
    } finally {
      send.disabled = false;
    }
  };
  dialog.showModal();
}
