// Shows whether the draft is saved, and what to do when it is not.
import { sentence } from "../api.ts";
import { byId } from "../dom.ts";
import type { SaveState } from "../draft/index.ts";

const looks: Record<SaveState, { tone: string; label: string }> = {
  saved: { tone: "plain", label: "✓ Saved" },
  saving: { tone: "plain", label: "Saving…" },
  disconnected: { tone: "warn", label: "✓ Saved, but offline" },
  offline: { tone: "warn", label: "Not saved: offline" },
  unavailable: { tone: "warn", label: "Not saved yet" },
  "signed-out": { tone: "warn", label: "Not saved: signed out" },
  refused: { tone: "bad", label: "Not saved" },
};

const advice: Partial<Record<SaveState, string>> = {
  disconnected: "All your work is saved. You can keep working: saving resumes by itself.",
  offline: "You can keep working: saving resumes by itself.",
  unavailable: "Your text is still here. You can keep working: saving resumes by itself.",
  refused: "Your text is still here, and saving resumes once this is mended.",
};

/** Each keystroke is saved within moments, and the label would flicker with them. */
const settleMs = 500;
let shown: SaveState | undefined;
let settling = 0;

export function showSaveState(state: SaveState, detail = ""): void {
  window.clearTimeout(settling);
  if (state === "saved" && shown === "saving")
    settling = window.setTimeout(show, settleMs, state, detail);
  else show(state, detail);
}

function show(state: SaveState, detail: string): void {
  shown = state;
  const { tone, label } = looks[state];
  const indicator = byId("save-state");
  indicator.className = tone;
  indicator.textContent = label;

  const trouble = byId("save-trouble");
  const text = [detail && sentence(detail), advice[state]].filter(Boolean).join(" ");
  trouble.hidden = !text;
  trouble.className = `notice ${tone}`;
  byId("save-detail").textContent = text;
  byId("sign-in-again").hidden = state !== "signed-out";
}
