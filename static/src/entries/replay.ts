// The page that shows how a draft was written.
import { explain } from "../api.ts";
import { byId, fill, h, notice } from "../dom.ts";
import { formatTime } from "../format.ts";
import { loadHistory } from "../replay/history.ts";
import { showReplay } from "../replay/page.ts";
import { Timeline } from "../replay/timeline.ts";
import { figures, many } from "../replay/words.ts";

const root = byId("replay");
const notes = byId("replay-notes");
const working = (text: string) => fill(notes, h("p", { class: "working" }, text));

try {
  const { exercise = "", course = "", student } = root.dataset;
  const history = await loadHistory({
    exercise,
    course,
    student,
    onProgress: (loaded, all) =>
      working(`Loading the history: ${loaded.toLocaleString()} of ${many(all, "edit")}…`),
    onSetback: (failure) => working(`${failure.message} Trying again…`),
  });
  const { draft, pruned_until, shortened } = history.outline;
  const gone = shortened
    ? `Only the last ${many(history.to - history.from, "edit")} are shown.`
    : pruned_until && `Edits up to ${formatTime(pruned_until, false)} are no longer kept.`;
  fill(notes, gone && notice("info", gone));
  byId("replay-empty").hidden = draft !== "";
  if (draft) {
    const timeline = new Timeline(history);
    byId("replay-figures").textContent = ["", ...figures(timeline)].join(" · ");
    showReplay(timeline, root.nonce ?? "");
  }
} catch (error) {
  fill(notes, notice("bad", explain(error)));
}
