// Data files and images.
import { byId, fill, h, notice } from "../dom.ts";
import { formatBytes } from "../format.ts";
import { button, type Editing } from "./controls.ts";
import type { Attachment } from "./types.ts";

const MB = 2 ** 20;
/** The format's bounds, so that a file which can never be saved is not sent at all. */
const LARGEST = { data: 32 * MB, images: 8 * MB };
const LARGEST_TOGETHER = 64 * MB;

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

const size = (bytes: number) => (bytes < MB ? `${Math.ceil(bytes / 1024)} KB` : formatBytes(bytes));

export class Attachments {
  private readonly list: HTMLElement;
  /** How a file's name may end, or none for any. A file dialog only suggests them, and pasting ignores them. */
  private readonly endings: string[];

  /** insert, if given, puts a reference to a file where the author is typing. */
  constructor(
    private readonly kind: "data" | "images",
    private readonly files: Attachment[],
    private readonly editing: Editing,
    private readonly insert?: (name: string) => void,
  ) {
    this.list = byId(kind);
    const picker = byId<HTMLInputElement>(`add-${kind}`);
    this.endings = picker.accept.split(",").filter(Boolean);
    picker.onchange = async () => {
      await this.add([...(picker.files ?? [])]);
      picker.value = "";
    };
    this.show();
  }

  /** A chosen file replaces one of the same name. A pasted one has no name of its own, and never does. */
  async add(chosen: File[], pasted = false): Promise<void> {
    const refusals: string[] = [];
    for (const file of chosen) {
      let name = file.name.normalize();
      if (this.kind === "images") name = name.replace(/[^\p{L}\p{N}._-]+/gu, "-");
      for (let n = 2; pasted && this.find(name); n++) name = name.replace(/(-\d+)?\./, `-${n}.`);
      if (this.endings.length > 0 && !this.endings.some((e) => name.toLowerCase().endsWith(e))) {
        refusals.push(`${file.name} was not added: save it as one of ${this.endings.join(", ")}.`);
        continue;
      }
      const old = this.find(name);
      const total = this.files.reduce((sum, f) => sum + f.size, file.size - (old?.size ?? 0));
      if (file.size > LARGEST[this.kind] || total > LARGEST_TOGETHER) {
        const limits = `${size(LARGEST[this.kind])} each and ${size(LARGEST_TOGETHER)} together`;
        refusals.push(`${name} was not added: the limits are ${limits}.`);
        continue;
      }
      const content = await base64(file).catch(() => undefined);
      if (content === undefined) {
        refusals.push(`${name} could not be read.`);
        continue;
      }
      const at = old ? this.files.indexOf(old) : this.files.length;
      this.files[at] = { name, size: file.size, content };
      if (!old) this.insert?.(name);
      this.editing.changed();
    }
    this.show(refusals);
  }

  private find(name: string): Attachment | undefined {
    return this.files.find((file) => file.name === name);
  }

  private show(refusals: string[] = []): void {
    const { insert, editing } = this;
    const rows = this.files.map((file) => {
      const remove = () => {
        if (!confirm(`Remove ${file.name}?`)) return;
        this.files.splice(this.files.indexOf(file), 1);
        editing.changed();
        this.show();
        byId(`add-${this.kind}`).focus();
      };
      return h(
        "li",
        {},
        h("code", {}, `${insert ? "images" : "/data"}/${file.name}`),
        h("span", { class: "muted" }, size(file.size)),
        editing.editable &&
          insert &&
          button("Insert", () => insert(file.name), `Insert ${file.name}`),
        editing.editable && button("Remove", remove, `Remove ${file.name}`),
      );
    });
    const alert = (text: string) => h("li", {}, h("div", { role: "alert" }, notice("bad", text)));
    fill(this.list, ...rows, ...refusals.map(alert));
  }
}
