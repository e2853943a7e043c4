// The exercise page: wires the draft, the consoles and grading to its markup.
import { Failure, session } from "../api.ts";
import { Repl } from "../console/repl.ts";
import { Runner } from "../console/run.ts";
import { byId } from "../dom.ts";
import { openDraft, type SaveState } from "../draft/index.ts";
import { remarks, showComments } from "../live/comments.ts";
import { showFront } from "../live/front.ts";
import { Lead } from "../live/lead.ts";
import { enableTabs } from "../tabs.ts";
import { FileTabs } from "../workspace/files.ts";
import { Grading } from "../workspace/grading.ts";
import { followPublished } from "../workspace/published.ts";
import { showSaveState } from "../workspace/save.ts";
import { Terms } from "../workspace/terms.ts";

const root = byId("main");
const { exercise = "", course, person, language, main = "", latest } = root.dataset;
const inCourse = `?course=${course}`;
const route = (name: string) => `/api/exercises/${encodeURIComponent(exercise)}/${name}${inCourse}`;
const owner = `${person}/${course}/${exercise}`;

const replLanguage = language === "python" || language === "javascript" ? language : undefined;
const repl = replLanguage && new Repl(`/ws/repl?language=${replLanguage}`, replLanguage);
enableTabs(byId("task-tabs"));
enableTabs(byId("console-tabs"), (tab) => {
  if (tab.id === "repl-tab") repl?.connect();
});

followPublished(root);

let saveState: SaveState = "saved";
let files: FileTabs | undefined;
let lead: Lead | undefined;
const draft = await openDraft({
  url: route("draft"),
  storageKey: owner,
  onState(state, detail) {
    saveState = state;
    showSaveState(state, detail);
    lead?.update();
  },
  onFiles: () => files?.update(),
});
files = new FileTabs(draft, main, root.nonce ?? "", (name) => remarks.extension(name));
lead = new Lead(draft, () => saveState === "saved");
showComments(draft, files);
showFront(draft, files, owner);
// Saving is what shows the way to sign in again, and what notices when that is done.
session.addEventListener("signed-out", () => void draft.flush());

const runner = new Runner(`/ws/execute${inCourse}`, () => ({
  language,
  exercise,
  files: draft.files(),
}));
const grading = new Grading({
  checkUrl: route("check"),
  submitUrl: route("submissions"),
  owner,
  onChange: () => void terms.refresh(),
  async confirmPerson() {
    await draft.flush();
    if (saveState === "signed-out") throw new Failure(401, "You are signed out.");
  },
});
const termsUrl = `/exercises/${encodeURIComponent(exercise)}/terms${inCourse}`;
const terms: Terms = new Terms(termsUrl, () => grading.reload());
grading.resume(Number(latest));

function enable(id: string, action: () => void): void {
  const button = byId<HTMLButtonElement>(id);
  button.disabled = false;
  // The second click of a double click would stop a run, or submit again.
  button.onclick = (event) => event.detail < 2 && action();
}

if (root.hasAttribute("data-runnable")) {
  enable("run", () => runner.toggle());
  enable("try", () => void grading.tryTests(draft.files()));
  enable("submit", () => terms.confirm(() => void grading.submit(draft.files())));
}
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "s") void draft.flush();
  else if (!event.repeat) byId("run").click();
});
