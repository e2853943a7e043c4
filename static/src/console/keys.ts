// Which keys go to the program, and which to the page and the browser.
import type { Terminal } from "@xterm/xterm";

const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];
/** The page's own: its list of keys, the next pane, the next error. Then the browser's. */
const FUNCTION_KEYS = ["F1", "F6", "F8", "F5", "F11", "F12"];
/** With Ctrl: run, save, paste, zoom. */
const WITH_CONTROL = ["enter", "s", "v", "+", "=", "-", "0"];

/** Returns a handler that says whether the terminal takes a key. */
export function keyFilter(terminal: Terminal, running: () => boolean) {
  let escaped = false;
  return (event: KeyboardEvent): boolean => {
    if (MODIFIERS.includes(event.key)) return true;
    const leaving = escaped;
    if (event.type === "keydown") escaped = event.key === "Escape";
    if (event.key === "Tab") return running() && !event.shiftKey && !leaving;
    // Only a program that fills the screen has a use for Escape. Another would read it as input.
    if (event.key === "Escape") return terminal.buffer.active.type === "alternate";
    if (!event.ctrlKey && !event.metaKey) return !FUNCTION_KEYS.includes(event.key);
    const key = event.key.toLowerCase();
    if (key === "c" && terminal.hasSelection()) {
      // The next Ctrl+C interrupts.
      if (event.type === "keyup") terminal.clearSelection();
      return false;
    }
    // AltGr arrives as Ctrl and Alt.
    return event.altKey || !WITH_CONTROL.includes(key);
  };
}
