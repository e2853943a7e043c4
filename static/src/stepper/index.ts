// Offers stepping on a Python workbench. The stepper itself loads with its first use.
import { announce, byId, h } from "../dom.ts";
import { isNotebook } from "../notebook/file.ts";
import type { Workbench } from "../workspace/workbench.ts";
import { offerSteps } from "./offer.ts";
import type { Stepper } from "./stepper.ts";

export function offerStepper(bench: Workbench): void {
  if (bench.options.language !== "python" || !bench.options.runnable) return;
  if (isNotebook(bench.options.main)) return;
  let stepper: Stepper | undefined;
  const start = async (test?: string, input?: string) => {
    try {
      const { Stepper } = await import("./stepper.ts");
      stepper ??= new Stepper(bench);
    } catch {
      announce("The stepper could not be loaded. Reload the page and try again.");
    }
    stepper?.start(test, input);
  };
  const title = "Go through a run line by line";
  const button = h(
    "button",
    { id: "step", type: "button", class: "button", title },
    "Step through",
  );
  button.onclick = () => void start();
  byId("run").after(button);
  bench.addMenuItem("Step through the program", () => void start());
  offerSteps(start);
}
