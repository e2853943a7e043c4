// Offers History in a workbench. Its code is fetched when it is first asked for.
import { byId, notice } from "../dom.ts";
import type { Whose } from "../replay/history.ts";
import type { Workbench } from "../workspace/workbench.ts";

export function offerHistory(bench: Workbench, whose: Whose): void {
  const missing = notice(
    "warn",
    "History could not be fetched. Reload the page when the server can be reached: your work is kept.",
  );
  missing.setAttribute("role", "alert");
  bench.addMenuItem("History…", () => {
    missing.remove();
    import("./dialog.ts").then(
      ({ openHistory }) => openHistory(bench, whose),
      () => byId("save-trouble").after(missing),
    );
  });
}
