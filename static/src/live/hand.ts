// A student's raised hand, and their place in the queue.
import { explain } from "../api.ts";
import { announce, byId, fill, h } from "../dom.ts";
import { desk } from "./desk.ts";

declare module "./desk.ts" {
  interface DeskParts {
    help: { question: string; place: number; helper: string } | null;
  }
}

export function showHand(): void {
  const [raise, lower, state] = [byId("hand-raise"), byId("hand-lower"), byId("hand-state")];
  const dialog = byId<HTMLDialogElement>("hand-dialog");
  const question = byId<HTMLTextAreaElement>("hand-question");
  const problem = byId("hand-problem");

  const draw = () => {
    const { class: live, help } = desk.state;
    const focused = [raise, lower].includes(document.activeElement as HTMLElement);
    raise.hidden = !live?.here || Boolean(help);
    lower.hidden = !help;
    if (focused) (help ? lower : raise).focus();
    if (!live && dialog.open) {
      dialog.close();
      announce("The class has ended.");
    }
    state.title = help?.question ?? "";
    if (!help) return fill(state);
    const place = help.place === 1 ? "next" : `number ${help.place}`;
    const text = help.helper ? `${help.helper} is helping you` : `You are ${place} in the queue`;
    if (state.textContent !== text) fill(state, h("span", { class: "hand" }), text);
  };
  desk.on("class", draw);
  desk.on("help", draw);

  raise.onclick = () => {
    problem.hidden = true;
    dialog.showModal();
  };
  lower.onclick = () => desk.ask("lower").catch((error) => fill(state, explain(error)));
  byId("hand-cancel").onclick = () => dialog.close();
  question.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    // The page would run the program on Ctrl+Enter.
    event.stopPropagation();
    void send();
  };
  byId("hand-form").onsubmit = (event) => {
    event.preventDefault();
    void send();
  };
  async function send(): Promise<void> {
    try {
      await desk.ask("raise", { question: question.value });
      question.value = "";
      dialog.close();
    } catch (error) {
      problem.hidden = false;
      problem.textContent = explain(error);
    }
  }
}
