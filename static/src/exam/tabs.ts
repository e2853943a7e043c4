// A tab that was opened before an exam would go on showing earlier work, so it loads again,
// and the server then leads it to the exam.

const open = () => new BroadcastChannel("sparkler.exam");

/** Tells this browser's other tabs that an exam is running. */
export function closeOtherTabs(): void {
  const channel = open();
  channel.postMessage("running");
  channel.close();
}

/** For every page but those of an exam that is running. */
export function yieldToExams(): void {
  open().onmessage = () => {
    const state = document.getElementById("exam")?.dataset.state;
    if (!state || JSON.parse(state).ending) location.reload();
  };
}
