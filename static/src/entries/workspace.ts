// The exercise page outside an exam: with history, hints and the live class.
import { byId } from "../dom.ts";
import { offerHistory } from "../history/index.ts";
import { remarks, showComments } from "../live/comments.ts";
import { showFront } from "../live/front.ts";
import { Lead } from "../live/lead.ts";
import { followHints } from "../result/hints.ts";
import { offerTutor } from "../tutor/panel.ts";
import { enableGrading, openExercise, owner, route } from "../workspace/exercise.ts";

const { exercise = "", course = "" } = byId("main").dataset;

let lead: Lead | undefined;
const bench = await openExercise({
  storageKey: owner,
  extend: (name) => remarks.extension(name),
  onSaveState: () => lead?.update(),
});
const { draft } = bench;
lead = new Lead(draft, () => bench.saveState() === "saved");
offerHistory(bench, { exercise, course });
showComments(draft, bench.tabs);
showFront(draft, bench.tabs, owner);
followHints(byId("results"), route("hints"));
enableGrading(bench);
offerTutor(() => bench.files());
