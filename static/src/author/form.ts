// Shows a document in the editor's page, and writes what is typed into it.
import { byId } from "../dom.ts";
import { Attachments } from "./attachments.ts";
import type { Editing } from "./controls.ts";
import { showHints } from "./hints.ts";
import { Judging } from "./judging.ts";
import { notebookOf, starterNotebook } from "./notebook.ts";
import { Program } from "./program.ts";
import { Tests } from "./tests.ts";
import type { Doc } from "./types.ts";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export class Form {
  readonly tests: Tests;
  private readonly programs: Program[];
  private readonly judging: Judging;

  constructor(
    private readonly doc: Doc,
    private readonly editing: Editing,
    nonce: string,
  ) {
    byId("parts").hidden = false;
    for (const key of ["title", "id", "description"] as const) this.bind(byId(key), doc, key);
    for (const control of document.querySelectorAll<Control>(
      "#settings [name], #house-rules [name]",
    )) {
      this.bind(control, doc.settings, control.name);
    }
    const alteringTests = this.alteringTests();
    this.programs = [
      new Program(byId("starter"), doc.starter, alteringTests, nonce, doc),
      new Program(byId("solution"), doc.solution, editing, nonce),
    ];
    this.bindLanguage();
    this.offerNotebook();
    this.tests = new Tests(doc, editing, nonce);
    this.judging = new Judging(doc, alteringTests, nonce);
    showHints(doc.hints, editing);
    new Attachments("data", doc.data, editing);
    this.bindImages();
    const adding = ["test", "hint", "data", "images", "group", "wrong"].map(
      (what) => `add-${what}`,
    );
    for (const id of ["fill", "find-cases", "mutate", ...adding]) {
      byId<HTMLButtonElement>(id).disabled = !editing.editable;
    }
  }

  destroy(): void {
    for (const program of this.programs) program.destroy();
    this.tests.destroy();
    this.judging.destroy();
  }

  /** For the parts that decide which fields a test has. The tests are shown afresh when next seen. */
  private alteringTests(): Editing {
    let stale = false;
    byId("tests-tab").onfocus = () => {
      if (stale) this.tests.show();
      stale = false;
    };
    const changed = () => {
      stale = true;
      this.editing.changed();
    };
    return { ...this.editing, changed };
  }

  private bind<Key extends string>(control: Control, values: Record<Key, string>, key: Key): void {
    control.value = values[key] ?? "";
    if ("readOnly" in control) control.readOnly = !this.editing.editable;
    else control.disabled = !this.editing.editable;
    control.oninput = () => {
      values[key] = control.value;
      this.editing.changed();
    };
  }

  /** The entry file takes the new language's usual name. */
  private bindLanguage(): void {
    const select = byId<HTMLSelectElement>("language");
    this.bind(select, this.doc, "language");
    const usualName = () => select.selectedOptions[0]?.dataset.main ?? "";
    let before = usualName();
    select.onchange = () => {
      for (const program of this.programs) program.rename(before, usualName());
      before = usualName();
      this.tests.show();
      this.offerNotebook();
    };
  }

  private offerNotebook(): void {
    const { doc } = this;
    const entry = doc.settings.main || "main.py";
    const possible = doc.language === "python" && doc.starter.some(({ name }) => name === entry);
    byId("notebook-offer").hidden = !this.editing.editable || !possible || !!starterNotebook(doc);
    byId("use-notebook").onclick = () => {
      if (!confirm(`Put the code of ${entry} in a notebook, in the starter and the solution?`))
        return;
      const name = entry.replace(/\.py$/, ".ipynb");
      doc.settings.main = byId<HTMLInputElement>("main").value = name;
      for (const program of this.programs) program.rename(entry, name, notebookOf);
      this.offerNotebook();
      byId("code-tab").focus();
    };
  }

  private bindImages(): void {
    const text = byId<HTMLTextAreaElement>("description");
    const images = new Attachments("images", this.doc.images, this.editing, (name) => {
      const label = name.replace(/\.\w+$/, "").replace(/[-_[\]]+/g, " ");
      const address = `images/${name.replace(/[ ()#%]/g, (c) => `%${c.charCodeAt(0).toString(16)}`)}`;
      text.setRangeText(`\n![${label}](${address})\n`, text.selectionEnd, text.selectionEnd, "end");
      text.dispatchEvent(new Event("input"));
      text.focus();
    });
    text.onpaste = (event) => {
      const { files, types } = event.clipboardData ?? new DataTransfer();
      const pictures = [...files].filter((file) => file.type.startsWith("image/"));
      // Office programs put a picture of copied text beside the text.
      if (!this.editing.editable || pictures.length === 0 || types.includes("text/plain")) return;
      event.preventDefault();
      void images.add(pictures, true);
    };
  }
}
