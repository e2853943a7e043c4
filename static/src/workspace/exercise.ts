// What every exercise's page has, in an exam too: the workbench, the task and grading.
import { Failure } from "../api.ts";
import { byId, enableButton } from "../dom.ts";
import { linkPlacesTo } from "../result/places.ts";
import { enableTabs } from "../tabs.ts";
import { faultsIn } from "./faults.ts";
import { Grading } from "./grading.ts";
import { followPublished } from "./published.ts";
import { Terms } from "./terms.ts";
import { openWorkbench, type Workbench, type WorkbenchOptions } from "./workbench.ts";

const root = byId("main");
const { exercise = "", course, person, language = "", main = "", latest } = root.dataset;
const inCourse = `?course=${course}`;
const runnable = root.hasAttribute("data-runnable");

/** Names the person and the exercise in this browser. */
export const owner = `${person}/${course}/${exercise}`;

export function route(name: string): string {
  return `/api/exercises/${encodeURIComponent(exercise)}/${name}${inCourse}`;
}

export function openExercise(
  options: Pick<WorkbenchOptions, "storageKey" | "extend" | "onSaveState">,
): Promise<Workbench> {
  enableTabs(byId("task-tabs"));
  followPublished(root);
  return openWorkbench({
    draftUrl: route("draft"),
    language,
    main,
    first: root.dataset.answer,
    runnable,
    exercise,
    course,
    ...options,
  });
}

/** Enables "Try tests" and "Submit". */
export function enableGrading(bench: Workbench): Terms {
  linkPlacesTo(bench);
  const grading = new Grading({
    checkUrl: route("check"),
    submitUrl: route("submissions"),
    owner: bench.options.storageKey,
    onResult: (result, graded) => bench.setDiagnostics(faultsIn(result, graded, bench.files())),
    onChange: () => void terms.refresh(),
    async confirmPerson() {
      await bench.draft.flush();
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
  return terms;
}
