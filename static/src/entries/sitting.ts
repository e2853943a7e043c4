// The page of an exam's exercise: the workbench and the clock, with no history, hints or live class.
import { byId } from "../dom.ts";
import { sendUnsent } from "../draft/unsent.ts";
import { showClock } from "../exam/bar.ts";
import { enableGrading, openExercise, owner } from "../workspace/exercise.ts";

const clock = showClock();
// Under a key of its own, so that what this browser holds from before the exam is never shown.
const key = `${owner}/exam-${clock.id}`;
const bench = await openExercise({ storageKey: key });
const terms = enableGrading(bench);

async function sendAll(): Promise<void> {
  await Promise.all([bench.draft.flush(), sendUnsent(byId("main").dataset.person ?? "", key)]);
  await clock.ask();
}

clock.watch(() => {
  bench.draft.readOnly = clock.phase !== "working";
});
clock.onChange(
  () => [clock.phase, clock.reachable],
  () => {
    void sendAll();
    void terms.refresh();
  },
);
void sendAll();
