// The exercise editor's steps: open, keep, save and check, fill in outputs, publish.
import { call, explain, Failure, sentence } from "../api.ts";
import { byId, type Child, fill, h } from "../dom.ts";
import { count } from "../format.ts";
import { notebookCells } from "../notebook/index.ts";
import { button } from "./controls.ts";
import { mutationReport } from "./findings.ts";
import { Form } from "./form.ts";
import { Keeper, LONG_CALL_MS } from "./keeper.ts";
import { Preview } from "./preview.ts";
import * as report from "./report.ts";
import { shelf } from "./shelf.ts";
import type { Doc, Mutations, Output, Problem, State, Test } from "./types.ts";

const MAX_NAMED = 5;

const named = (names: string[]) =>
  names.slice(0, MAX_NAMED).join(", ") + (names.length > MAX_NAMED ? ", …" : "");

const { message, link } = report;
const signInLink = () => link("Sign in again in a new tab", "/signin?next=/signin/done", true);

export class Editor {
  private doc!: Doc;
  private state!: State;
  private form: Form | undefined;
  private slug: string;
  /** The document differs from the newest version. */
  private unsaved = false;
  private busy = false;
  private readonly inCourse: string;
  private readonly editable: boolean;
  private readonly preview = new Preview(() => this.url("/preview"));
  private readonly keeper = new Keeper({
    key: () => this.key(),
    url: () => this.url("/unsaved"),
    doc: () => this.doc,
    onAttempt: (failure, shelved) => this.showKept(failure, shelved),
  });

  constructor(private readonly root: HTMLElement) {
    this.slug = root.dataset.exercise ?? "";
    this.inCourse = `course=${root.dataset.course}`;
    this.editable = root.hasAttribute("data-editable");
  }

  open(): Promise<void> {
    return this.work("Opening the exercise…", "The exercise did not open.", async () => {
      const version = Number(new URLSearchParams(location.search).get("version"));
      let { document } = await this.fetch(version);
      if (version) {
        this.show(document);
        return [message("info", `This is version ${version}, for reading only.`)];
      }
      let shelved = this.editable ? await shelf.get(this.key()) : undefined;
      if (shelved && shelved.format !== document.format) {
        await this.post("/unsaved", shelved);
        await shelf.remove(this.key());
        shelved = undefined;
        ({ document } = await this.fetch());
      }
      this.unsaved = this.state.unsaved;
      this.show(shelved ?? document);
      if (shelved) this.changed();
      if (!this.unsaved) return this.standing();
      const discard = button("Discard them", () => void this.load(0));
      const detail = "They are in no version until you save.";
      return [message("info", "Your unsaved changes are back.", detail, discard)];
    });
  }

  save(): Promise<void> {
    return this.work("Saving…", "Not saved.", async () => {
      const cases = this.form?.tests.needsCases ? await this.listCases() : undefined;
      const problems = await this.keeper.inTurn(() => this.store());
      if (problems) {
        const title = "Your work is kept, but is not a whole exercise yet.";
        return [report.problemList(title, cases?.problems ?? problems), cases?.news];
      }
      await this.fetch();
      this.tell(h("p", { class: "working" }, "Saved. Running the solution and the starter…"));
      try {
        this.state = await this.post<State>("/check", {});
      } catch (error) {
        const title = `Version ${this.state.latest} is saved, but was not checked.`;
        return [message("warn", title, explain(error))];
      }
      return [...report.checkReport(this.state), cases?.news];
    });
  }

  publish(anyway = false): Promise<void> {
    return this.work("Publishing…", "Not published.", async () => {
      if (this.unsaved)
        return [message("info", "Save first.", "Only a saved version is published.")];
      const version = this.doc.base;
      if (version === this.state.published) return [message("info", "This version is published.")];
      if (!this.state.check && !anyway) this.state = await this.post<State>("/check", {});
      if (this.state.check?.problem && !anyway) {
        const warning = message(
          "warn",
          `Version ${version} fails the check.`,
          `${sentence(this.state.check.problem)} Students could be graded wrongly.`,
          button("Publish anyway", () => void this.publish(true)),
          button("Cancel", () => this.tell(...this.standing())),
        );
        return [warning, ...report.checkReport(this.state).slice(1)];
      }
      this.state = await this.post<State>("/publish", { version, anyway });
      const offer = report.regradeOffer(this.state, this.inCourse);
      return [report.publishedReport(this.state, this.inCourse), offer];
    });
  }

  fillOutputs(): Promise<void> {
    return this.work("Running the solution on each test…", "Nothing was filled in.", async () => {
      const take = this.form?.tests.expectOutputs();
      const answer = await this.post<{ outputs?: Output[]; problems?: Problem[] }>("/outputs");
      if (!take || !answer.outputs) {
        return [report.problemList("Nothing was filled in.", answer.problems ?? [])];
      }
      const { changed, failed, undo } = take(answer.outputs);
      const title = `${count(changed, "test")} changed.`;
      const detail = failed.length
        ? `The solution failed on ${count(failed.length, "test")} (${named(failed)}), where nothing was overwritten.`
        : "Read what they now expect: it is whatever the solution gives.";
      const back = this.undoButton(undo);
      return [message(failed.length ? "warn" : "good", title, detail, changed > 0 && back)];
    });
  }

  mutate(): Promise<void> {
    return this.work("Trying small changes to the solution…", "Nothing was tried.", async () => {
      if (this.unsaved) return [message("info", "Save first.", "Only a saved version is tried.")];
      if (!this.state.check) this.state = await this.post<State>("/check", {});
      if (this.state.check?.problem) return report.checkReport(this.state);
      type Answer = { mutations?: Mutations; problems?: Problem[] };
      const { mutations, problems } = await this.post<Answer>("/mutations", {});
      if (mutations) return mutationReport(mutations);
      return [report.problemList("Nothing was tried.", problems ?? [])];
    });
  }

  findCases(): Promise<void> {
    return this.work("Running the solution on each file…", "No cases were found.", async () => {
      const { problems, news } = await this.listCases();
      if (problems) return [report.problemList("No cases were found.", problems)];
      return [news ?? message("good", "Every case has its test already.")];
    });
  }

  /** Gives each case of the unit test files a test, and says what that changed. */
  private async listCases(): Promise<{ problems?: Problem[]; news?: HTMLElement }> {
    const { cases, problems } = await this.post<{ cases?: Test[]; problems?: Problem[] }>("/cases");
    if (!cases || !this.form) return { problems: problems ?? [] };
    const { added, gone, undo } = this.form.tests.takeCases(cases);
    if (added.length + gone.length === 0) return {};
    const title = `${count(added.length, "new case")} found.`;
    const removed = `No longer run, and so removed: ${named(gone.map(({ name }) => name))}.`;
    const detail =
      gone.length > 0 ? removed : "Each is now a test with its own points and message.";
    return {
      news: message(gone.length > 0 ? "warn" : "info", title, detail, this.undoButton(undo)),
    };
  }

  private undoButton(undo: () => void): HTMLElement {
    return button("Undo", () => {
      undo();
      this.tell();
    });
  }

  /** Replaces what is in the editor with a version, or with the newest for 0. */
  private async load(version: number): Promise<void> {
    if (this.unsaved && !confirm("Discard your unsaved changes?")) return;
    await this.work("Loading…", "The version did not load.", async () => {
      await this.keeper.inTurn(async () => {
        if (this.editable) await this.post("/discard", {});
        await this.keeper.settle(this.keeper.revision);
      });
      const { document } = await this.fetch(version);
      this.unsaved = false;
      this.show(document);
      if (document.origin === this.state.latest) return this.standing();
      if (this.editable) this.changed();
      const next = this.editable && "Save it to make it the newest.";
      return [message("info", `This is version ${version}.`, next)];
    });
  }

  private async store(): Promise<Problem[] | undefined> {
    const { doc, keeper } = this;
    const { revision } = keeper;
    const sent = [...doc.data, ...doc.images];
    const saved = await this.post<{ id: string; version: number; problems?: Problem[] }>(
      "/versions",
    );
    await keeper.settle(revision);
    if (saved.problems) return saved.problems;
    if (saved.id !== this.slug) {
      await shelf.remove(this.key());
      this.slug = saved.id;
      history.replaceState(null, "", this.page());
    }
    doc.base = doc.origin = saved.version;
    for (const file of sent) Object.assign(file, { stored: true, content: undefined });
    this.unsaved = false;
    if (keeper.revision > revision) this.changed();
    return undefined;
  }

  private async conflict(failure: Failure): Promise<Child[]> {
    await this.fetch();
    const { latest } = this.state;
    const overrule = () => {
      this.doc.base = latest;
      void this.save();
    };
    const choices = [
      link(`See version ${latest} in a new tab`, `${this.page()}&version=${latest}`, true),
      this.unsaved && button(`Save mine as version ${latest + 1}`, overrule),
      button(this.unsaved ? "Discard mine" : "Load it here", () => void this.load(0)),
    ];
    return [message("warn", "Somebody else has saved this exercise.", failure.message, ...choices)];
  }

  /** Does one step at a time, and shows its progress and then what it returns. */
  private async work(doing: string, failed: string, step: () => Promise<Child[]>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.tell(h("p", { class: "working" }, doing));
    const outcome = await step()
      .catch((error) => {
        if (error instanceof Failure && error.status === 409) return this.conflict(error);
        throw error;
      })
      .catch((error) => {
        const signedOut = error instanceof Failure && error.status === 401;
        return [message("bad", failed, explain(error), signedOut && signInLink())];
      });
    this.busy = false;
    this.tell(...outcome);
  }

  private standing(): Child[] {
    const failure = this.state.check?.problem ? report.checkReport(this.state) : [];
    return [...failure, this.editable && report.regradeOffer(this.state, this.inCourse)];
  }

  private async fetch(version = 0): Promise<{ document: Doc }> {
    const url = this.url("") + (version ? `&version=${version}` : "");
    const answer = await call<{ state: State; document: Doc }>(url, { timeoutMs: LONG_CALL_MS });
    this.state = answer.state;
    return answer;
  }

  private post<Answer>(route: string, body: unknown = this.doc): Promise<Answer> {
    return call<Answer>(this.url(route), { body, timeoutMs: LONG_CALL_MS });
  }

  private show(doc: Doc): void {
    this.doc = doc;
    this.form?.destroy();
    const editing = {
      editable: this.editable,
      extend: notebookCells,
      changed: () => this.changed(),
    };
    this.form = new Form(doc, editing, this.root.nonce ?? "");
    this.preview.update(doc);
  }

  private changed(): void {
    this.unsaved = true;
    this.keeper.changed();
    this.preview.update(this.doc);
    this.showUnsaved();
  }

  private tell(...outcome: Child[]): void {
    fill(byId("report"), ...outcome);
    if (outcome.some(Boolean)) byId("report").scrollIntoView({ block: "nearest" });
    if (!this.form) return;
    const { state } = this;
    byId("heading").textContent = state.title;
    byId<HTMLInputElement>("id").readOnly = !this.editable || state.published > 0;
    byId<HTMLAnchorElement>("rehearse").href = this.page("/student");
    report.showBadges(state);
    report.showHistory(state, (version) => void this.load(version));
    this.showUnsaved();
  }

  private showUnsaved(): void {
    const kept = this.keeper.pending ? "Unsaved changes" : "Unsaved changes, kept for you";
    byId("kept").textContent = this.unsaved ? kept : "";
    const nothingNew = this.unsaved || this.state.latest === this.state.published;
    for (const [id, idle] of Object.entries({ save: false, publish: nothingNew })) {
      byId<HTMLButtonElement>(id).disabled = false;
      byId(id).setAttribute("aria-disabled", String(idle || this.busy));
    }
  }

  private showKept(failure: Failure | undefined, shelved: boolean): void {
    this.showUnsaved();
    const where = shelved ? "This browser keeps them meanwhile." : "Keep this tab open.";
    const title = "Your changes have not reached the server.";
    const action = failure?.status === 401 && signInLink();
    const trouble = failure && message("warn", title, `${failure.message} ${where}`, action);
    // An alert is read out each time that it is written.
    if (byId("trouble").textContent !== (trouble?.textContent ?? ""))
      fill(byId("trouble"), trouble);
  }

  private key(): string {
    return `${this.root.dataset.person}/${this.root.dataset.course}/${this.slug}`;
  }

  private page(route = ""): string {
    return `/library/${encodeURIComponent(this.slug)}${route}?${this.inCourse}`;
  }

  private url(route: string): string {
    return `/api${this.page(route)}`;
  }
}
