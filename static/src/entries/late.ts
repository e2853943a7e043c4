// Shows staff how edits that arrived after an exam differ from the draft that was collected.
import { fill } from "../dom.ts";
import { changesOf } from "../history/changes.ts";
import { showChanges } from "../history/preview.ts";

const words = { returns: "Added: ", goes: "Removed: ", comes: "new", deleted: "deleted" };

for (const box of document.querySelectorAll<HTMLElement>(".exam-changes")) {
  const { before = "[]", after = "[]" } = box.dataset;
  const changes = changesOf(JSON.parse(before), JSON.parse(after), () => false);
  fill(box, ...showChanges(changes, words));
}
