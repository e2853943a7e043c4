// Warns when somebody else has the same work open, or has marked it meanwhile.
import { call } from "../api.ts";
import { fill, notice } from "../dom.ts";
import type { MarkForm } from "./form.ts";

const PAUSE_MS = 5000;

interface Company {
  others: string[];
  /** Of the stored mark, or empty if there is none. */
  revision: string;
  author: string;
}

function warnings({ others, revision, author }: Company, form: MarkForm): string[] {
  const all = others.map((name) => `${name} has this student’s work open too.`);
  if (revision && revision !== form.revision) {
    all.push(`${author || "Somebody"} has marked this since you opened it.`);
  }
  return all;
}

export function watchCompany(panel: HTMLElement, form: MarkForm): void {
  const show = (company: Company) => {
    const texts = warnings(company, form);
    // Writing the same words again would have a screen reader repeat them.
    if (texts.join("") === panel.textContent) return;
    fill(panel, ...texts.map((text) => notice("warn", text)));
  };
  const ask = async () => {
    try {
      show(await call<Company>(`/api${form.path}/stay`, { body: {} }));
    } catch {
      // The next round asks again, and saving checks for a conflict in any case.
    }
    setTimeout(ask, PAUSE_MS);
  };
  show(JSON.parse(panel.dataset.company ?? ""));
  setTimeout(ask, PAUSE_MS);
}
