// A playground project: one's own, or one that a link leads to.
import { byId } from "../dom.ts";
import { offerHistory } from "../history/index.ts";
import { enableSharing } from "../playground/share.ts";
import { openWorkbench } from "../workspace/workbench.ts";

const root = byId("main");
const { project, shared, person, settings = "", language = "", main = "" } = root.dataset;

const bench = await openWorkbench({
  draftUrl: project ? `/api/projects/${project}/draft` : `/api${shared}`,
  storageKey: project ? `${person}/project/${project}` : `${person}${shared}`,
  language,
  main,
  runnable: root.hasAttribute("data-runnable"),
});
if (project) {
  offerHistory(bench, { project });
  bench.addMenuItem("Rename or delete project…", () => location.assign(settings));
  enableSharing(project, bench.draft);
}
