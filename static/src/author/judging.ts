// The teacher's own programs: checker, interactor, support files and wrong solutions.
import { byId, type Child, fill, h } from "../dom.ts";
import { verdicts } from "../result/test.ts";
import { compareFields } from "./compare.ts";
import { button, type Editing } from "./controls.ts";
import { judges } from "./examples.ts";
import { across, Fields, folded, languages, type Options, unfold } from "./fields.ts";
import { showGroups } from "./groups.ts";
import { Program } from "./program.ts";
import type { Doc, SourceFile, TeachersProgram } from "./types.ts";

const failures: Options = Object.entries(verdicts).filter(
  ([verdict]) => verdict !== "passed" && verdict !== "skipped",
);

export class Judging {
  private readonly programs = new Map<SourceFile[], { root: HTMLElement; program: Program }>();
  private made = 0;

  constructor(
    private readonly doc: Doc,
    private readonly editing: Editing,
    private readonly nonce: string,
  ) {
    this.showCompare();
    showGroups(doc, editing);
    this.showJudge("checker");
    this.showJudge("interactor");
    this.showSupport();
    this.showWrong();
    byId("add-wrong").onclick = () => this.addWrong();
  }

  destroy(): void {
    for (const { program } of this.programs.values()) program.destroy();
  }

  private editor(files: SourceFile[]): HTMLElement {
    const known = this.programs.get(files);
    if (known) return known.root;
    const root = h("div", { id: `program-${++this.made}`, class: "pane author-program" });
    // Its tabs look their panels up in the page.
    document.body.append(root);
    this.programs.set(files, { root, program: new Program(root, files, this.editing, this.nonce) });
    return root;
  }

  private drop(files: SourceFile[]): void {
    this.programs.get(files)?.program.destroy();
    this.programs.delete(files);
    this.editing.changed();
  }

  private action(label: string, act: () => void, name = label): Child {
    return this.editing.editable && h("div", {}, button(label, act, name));
  }

  private showCompare(): void {
    fill(
      byId("compare"),
      compareFields(this.doc, this.doc, this.editing, () => undefined),
    );
  }

  private showJudge(role: "checker" | "interactor"): void {
    const { doc } = this;
    const root = byId(role);
    const judge = doc[role];
    const again = () => {
      this.showJudge(role);
      this.showCompare();
      root.querySelector<HTMLElement>("button")?.focus();
    };
    if (!judge) {
      const add = () => {
        doc[role] = { keys: {}, files: [{ name: `${role}.py`, content: judges[role] }] };
        this.editing.changed();
        again();
      };
      fill(root, this.action(role === "checker" ? "Add a checker" : "Add an interactor", add));
      return;
    }
    const remove = () => {
      if (!confirm(`Remove the ${role}?`)) return;
      delete doc[role];
      for (const owner of [doc, ...doc.tests])
        if (owner.compare?.rule === role) delete owner.compare;
      this.drop(judge.files);
      again();
    };
    const fields = new Fields(judge.keys, this.editing);
    fill(
      root,
      this.editor(judge.files),
      across(
        ...this.starting(fields, [["shell", "A script named run or build"]]),
        fields.line("Time limit", "time_limit", "Seconds of CPU.", "20"),
        fields.line("Memory limit", "memory_limit", "MB.", "640"),
      ),
      this.action(`Remove the ${role}`, remove),
    );
  }

  private starting(fields: Fields, further: Options = []): Child[] {
    return [
      fields.choice("Language", "language", [
        ["", "As its files show"],
        ...languages(),
        ...further,
      ]),
      fields.line("Entry file", "main", "", "The evident one"),
    ];
  }

  private showSupport(): void {
    const { support } = this.doc;
    const begin = () => {
      fill(byId("support"), this.editor(support));
      byId("support").querySelector("button")?.focus();
    };
    fill(
      byId("support"),
      support.length > 0 ? this.editor(support) : this.action("Add support files", begin),
    );
  }

  private addWrong(): void {
    const { wrong, solution } = this.doc;
    let number = wrong.length + 1;
    while (wrong.some(({ keys }) => keys.name === `mistake-${number}`)) number++;
    const added = { keys: { name: `mistake-${number}` }, files: structuredClone(solution) };
    wrong.push(added);
    unfold(added);
    this.editing.changed();
    this.showWrong();
    byId("wrong").lastElementChild?.querySelector("input")?.select();
  }

  private showWrong(): void {
    const rows = this.doc.wrong.map((program, at) => {
      const group = { role: "group", "aria-label": `wrong solution ${at + 1}` };
      return h("li", {}, h("div", group, this.wrong(program)));
    });
    fill(byId("wrong"), ...rows);
  }

  private wrong(program: TeachersProgram): HTMLElement {
    const title = h("strong");
    const name = () => {
      title.textContent = program.keys.name || "No name";
    };
    const changed = () => {
      name();
      this.editing.changed();
    };
    const remove = () => {
      if (!confirm(`Remove ${title.textContent}?`)) return;
      this.doc.wrong.splice(this.doc.wrong.indexOf(program), 1);
      this.drop(program.files);
      this.showWrong();
      byId("add-wrong").focus();
    };
    name();
    const fields = new Fields(program.keys, { ...this.editing, changed });
    const expected: Options = [["accepted", "Passes every test"], ...failures];
    return folded(program, [title], () => [
      across(fields.line("Name", "name")),
      this.editor(program.files),
      folded(program.keys, ["What must become of it"], () => [
        h("p", { class: "muted" }, "With nothing chosen here, it must fail some test."),
        fields.ticks("It gets one of", "expect", expected),
        fields.ticks("Other tests may only get", "allow", [["passed", "Passed"], ...failures]),
        across(
          fields.line("Lowest score", "min_score"),
          fields.line("Highest score", "max_score"),
          ...this.starting(fields),
        ),
      ]),
      this.action("Remove this solution", remove),
    ]);
  }
}
