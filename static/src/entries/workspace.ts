// The exercise page: the workbench, and around it the task, grading and the live class.
import { Failure } from "../api.ts";
import { byId, enableButton } from "../dom.ts";
import { offerHistory } from "../history/index.ts";
import { remarks, showComments } from "../live/comments.ts";
import { showFront } from "../live/front.ts";
import { Lead } from "../live/lead.ts";
import { followHints } from "../result/hints.ts";
import { linkPlacesTo } from "../result/places.ts";
import { enableTabs } from "../tabs.ts";
import { faultsIn } from "../workspace/faults.ts";
import { Grading } from "../workspace/grading.ts";
import { followPublished } from "../workspace/published.ts";
import { Terms } from "../workspace/terms.ts";
import { openWorkbench } from "../workspace/workbench.ts";

const root = byId("main");
const { exercise = "", course, person, language = "", main = "", latest } = root.dataset;
const inCourse = `?course=${course}`;
const route = (name: string) => `/api/exercises/${encodeURIComponent(exercise)}/${name}${inCourse}`;
const owner = `${person}/${course}/${exercise}`;
const runnable = root.hasAttribute("data-runnable");

enableTabs(byId("task-tabs"));
followPublished(root);

let lead: Lead | undefined;
const bench = await openWorkbench({
  draftUrl: route("draft"),
  storageKey: owner,
  language,
  main,
  first: root.dataset.answer,
  runnable,
  exercise,
  course,
  extend: (name) => remarks.extension(name),
  onSaveState: () => lead?.update(),
});
const { draft } = bench;
lead = new Lead(draft, () => bench.saveState() === "saved");
offerHistory(bench, { exercise, course: course ?? "" });
showComments(draft, bench.tabs);
showFront(draft, bench.tabs, owner);

linkPlacesTo(bench);
followHints(byId("results"), route("hints"));
const grading = new Grading({
  checkUrl: route("check"),
  submitUrl: route("submissions"),
  owner,
  onResult: (result, graded) => bench.setDiagnostics(faultsIn(result, graded, bench.files())),
  onChange: () => void terms.refresh(),
  async confirmPerson() {
    await draft.flush();
    if (bench.saveState() === "signed-out") throw new Failure(401, "You are signed out.");
  },
});
const termsUrl = `/exercises/${encodeURIComponent(exercise)}/terms${inCourse}`;
const terms: Terms = new Terms(termsUrl, () => grading.reload());
grading.resume(Number(latest));

if (runnable) {
  enableButton("try", () => void grading.tryTests(bench.files()));
  enableButton("submit", () => terms.confirm(() => void grading.submit(bench.files())));
}
