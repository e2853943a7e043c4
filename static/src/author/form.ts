// Shows a document in the editor's page, and writes what is typed into it.
import { byId } from "../dom.ts";
import { Attachments } from "./attachments.ts";
import type { Editing } from "./controls.ts";
import { Program } from "./program.ts";
import { showHints, Tests } from "./tests.ts";
import type { Doc } from "./types.ts";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export class Form {
  readonly tests: Tests;
  private readonly programs: Program[];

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
    this.programs = [
      new Program(byId("starter"), doc.starter, editing, nonce, doc),
      new Program(byId("solution"), doc.solution, editing, nonce),
    ];
    this.bindLanguage();
    this.tests = new Tests(doc.tests, editing);
    showHints(doc.hints, editing);
    new Attachments("data", doc.data, editing);
    this.bindImages();
    for (const id of ["fill", "add-test", "add-hint", "add-data", "add-images"]) {
      byId<HTMLButtonElement>(id).disabled = !editing.editable;
    }
  }

  destroy(): void {
    for (const program of this.programs) program.destroy();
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
