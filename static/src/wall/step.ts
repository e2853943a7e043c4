// Stepping in: a student's editor and console, to follow, edit, comment on and run.
import { EditorView, lineNumbers } from "@codemirror/view";
import { explain } from "../api.ts";
import { h } from "../dom.ts";
import { showConsole } from "../live/console.ts";
import { type Comment, type Comments, MAX_QUOTE, Remarks } from "../live/remarks.ts";
import { button } from "./controls.ts";
import { DraftEditor } from "./editor.ts";
import { showQuestion } from "./help.ts";
import { toast } from "./message.ts";
import type { Projector } from "./projector.ts";
import { showResults } from "./results.ts";
import type { Opener } from "./student.ts";
import type { Terminal } from "./terminal.ts";
import type { Wall } from "./wall.ts";

declare module "./types.ts" {
  interface WallParts {
    comments: Comments;
  }
}

const MAX_COMMENT = 2000;

/** The form under the editor. Its comment is for the line that was last chosen. */
class Composer {
  private readonly label = h("label", { for: "remark-body" }, "Comment");
  private readonly body = h("input", {
    id: "remark-body",
    required: "",
    maxlength: String(MAX_COMMENT),
    autocomplete: "off",
    placeholder: "Write here, or click another line",
  });
  private readonly send = h("button", { class: "button small" }, "Comment");
  readonly element = h("form", { class: "prompt composer" }, this.label, this.body, this.send);

  constructor(
    wall: Wall,
    private readonly editor: DraftEditor,
    draft: object,
  ) {
    this.body.onfocus = () => editor.stay();
    this.body.onkeydown = (event) => {
      if (event.key === "Escape" && this.body.value) event.preventDefault();
      event.stopPropagation();
    };
    this.element.onsubmit = async (event) => {
      event.preventDefault();
      const line = this.line;
      if (!line) return;
      const where = { file: editor.file, line: line.number, quote: line.text.slice(0, MAX_QUOTE) };
      this.send.disabled = true;
      try {
        await wall.channel.ask("comment", { ...draft, ...where, body: this.body.value });
        this.body.value = "";
        const at = this.line?.to ?? 0;
        editor.view?.dispatch({ effects: EditorView.scrollIntoView(at, { yMargin: 64 }) });
      } catch (error) {
        toast(explain(error));
      } finally {
        this.send.disabled = false;
      }
    };
  }

  private get line() {
    const state = this.editor.view?.state;
    return state?.doc.lineAt(state.selection.main.head);
  }

  update(): void {
    this.label.textContent = `Comment on line ${this.line?.number ?? 1}`;
  }

  focus(): void {
    this.body.focus();
  }
}

export function stepIn(wall: Wall, terminal: Terminal, projector: Projector): Opener {
  const { channel } = wall;
  let entered = {};
  channel.onConnection((connected) => connected && channel.tell("step", entered));
  const enter = (draft: object) => {
    entered = draft;
    channel.tell("step", draft);
  };

  return (_, student, { body, tools, closed }) => {
    const exercise = wall.exercise(student.exercise);
    if (!exercise || student.presence === "absent") {
      body.append(h("p", { class: "reading muted" }, "This student has not been in the class."));
      return;
    }
    const which = { student: student.id, exercise: exercise.id };
    const isThis = (part: typeof which | null) =>
      part?.student === student.id && part.exercise === exercise.id;
    enter(which);
    closed.addEventListener("abort", () => enter({}));

    const remarks = new Remarks(({ id }) => {
      channel.ask("resolve", { ...which, comment: id }).catch((error) => toast(explain(error)));
    });
    const chooseLine = lineNumbers({
      domEventHandlers: {
        click(view, line) {
          view.dispatch({ selection: { anchor: line.to } });
          composer.focus();
          return true;
        },
      },
    });
    const editor: DraftEditor = new DraftEditor(wall, {
      exercise,
      student: student.id,
      closed,
      onShow: () => composer.update(),
      extend: (file) => [
        remarks.extension(file),
        projector.extension(),
        chooseLine,
        EditorView.updateListener.of(() => composer.update()),
      ],
    });
    const composer = new Composer(wall, editor, which);
    editor.element.append(composer.element);
    body.append(editor.element);
    terminal.lend(editor, exercise.slug, true, closed);
    terminal.theirs.before(showResults(wall, student.id, closed));
    showQuestion(wall, projector, student, body, closed);

    void editor.opened.then((draft) => {
      const together = button("Edit together", () => {
        draft.readOnly = !draft.readOnly;
        together.ariaPressed = String(!draft.readOnly);
        if (!draft.readOnly) editor.view?.focus();
      });
      together.ariaPressed = "false";
      editor.tools.append(together);
    });
    const query = `course=${wall.root.dataset.course}&student=${student.id}`;
    const href = `/replay?${query}&exercise=${encodeURIComponent(exercise.slug)}`;
    tools.append(h("a", { class: "button small named", href, target: "_blank" }, "Replay"));

    const masked = (comment: Comment) => ({ ...comment, body: projector.mask(comment.body) });
    channel.on("comments", (part) => isThis(part) && remarks.show(part.list.map(masked)), closed);
    channel.on(
      "opened",
      (opened) => {
        if (!opened || !isThis(opened)) return;
        const output = projector.mask(opened.console.output);
        const ending = opened.console.ending && projector.mask(opened.console.ending);
        showConsole(terminal.theirs, { ...opened.console, output, ending });
      },
      closed,
    );
  };
}
