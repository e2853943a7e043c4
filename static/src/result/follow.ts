// Shows a submission from its receipt to its result.
import { explain, type Failure, persist } from "../api.ts";
import { announce, type Child, fill, h, notice } from "../dom.ts";
import { count, formatPoints, formatScore, formatTime, inLine } from "../format.ts";
import { ranNotebook } from "./notebook.ts";
import { headline, renderResult, renderWithheld, withheldHeadline } from "./result.ts";
import type { Submission } from "./types.ts";

const POLL_SECONDS = 20;
const HELD =
  "Sparkler could not grade this submission. That is our fault, not yours: it costs no points " +
  "and no attempt. It is kept, and your teacher can have it graded again.";

const UNTESTED = "Handed in. This exercise has no tests: it is marked by hand.";
const AWAITS_MARK = "This is the tests’ score. The grade also depends on a mark given by hand.";

/** What a submission in the queue is waiting for. */
function waiting({ place }: Submission): HTMLElement {
  return working(place ? `${inLine(place)} Your work is handed in.` : "Grading…");
}

/** The back of a long line asks less often than its front. */
function pollSeconds({ place }: Submission, first: boolean): number {
  if (place) return Math.min(10, 1 + Math.ceil(place / 25));
  // A receipt can be sent before its submission has been given a place.
  return first ? 1 : POLL_SECONDS;
}

export function working(text: string): HTMLElement {
  return h("p", { class: "working" }, text);
}

/** Proof that the server has the submission. */
export function receipt({ id, attempt, submitted_at, collected }: Submission): HTMLElement {
  return h(
    "p",
    { class: "receipt" },
    h("strong", {}, collected ? "Your last draft" : `Attempt ${attempt}`),
    " received ",
    h("time", { datetime: submitted_at }, formatTime(submitted_at, true)),
    " · ",
    // A receipt's page is closed in mid-exam.
    document.getElementById("exam")
      ? `Receipt #${id}`
      : h("a", { href: `/submissions/${id}` }, `Receipt #${id}`),
  );
}

function lateness({ late_days, late_penalty, counted_score }: Submission): Child {
  if (!late_days) return false;
  const counted = counted_score === undefined ? "" : `, and is worth ${formatScore(counted_score)}`;
  const cost = late_penalty
    ? `It loses ${formatPoints(late_penalty)}% of its score${counted}.`
    : "There is no penalty for that.";
  return notice("warn", h("p", {}, h("strong", {}, `${count(late_days, "day")} late. `), cost));
}

function outcome(submission: Submission): Child[] {
  const { status, result, withheld } = submission;
  if (submission.untested) {
    return [lateness(submission), notice("info", UNTESTED), ranNotebook(submission.notebook)];
  }
  const mark = submission.awaits_mark && h("p", { class: "muted" }, AWAITS_MARK);
  if (result) return [lateness(submission), mark, ...renderResult(result, "submission")];
  if (withheld) return [lateness(submission), ...renderWithheld(withheld)];
  return [status === "held" ? notice("warn", HELD) : working("Grading…")];
}

function inBrief({ result, withheld, untested }: Submission): string {
  if (untested) return UNTESTED;
  if (result) return `${headline(result, "submission")} Score: ${formatScore(result.score)}.`;
  return withheld ? withheldHeadline(withheld) : HELD;
}

export interface Following {
  id: number;
  /** What is known already. Someone who has just submitted also hears the outcome. */
  known?: Submission;
  /** What goes above the outcome. */
  heading?(submission: Submission): Child;
  signal?: AbortSignal;
}

/** Keeps a panel showing a submission until it is graded or held, or the signal aborts. */
export async function follow(
  panel: HTMLElement,
  following: Following,
): Promise<Submission | undefined> {
  const { id, known, heading, signal } = following;
  let latest = known;
  const show = (...body: Child[]) => fill(panel, latest && heading?.(latest), ...body);
  const setback = (failure: Failure) =>
    show(working(`${failure.message} The submission is safe, and its result will appear here.`));
  try {
    for (let first = true; !latest || latest.status === "queued"; first = false) {
      show(latest ? waiting(latest) : working("Loading the result…"));
      const url = `/api/submissions/${id}?wait=${latest ? pollSeconds(latest, first) : 0}`;
      latest = await persist<Submission>(url, { signal }, setback);
    }
    show(...outcome(latest));
    if (known) announce(inBrief(latest));
  } catch (error) {
    if (!signal?.aborted) show(notice("bad", explain(error)));
  }
  return latest;
}
