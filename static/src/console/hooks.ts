// What other parts of the page can hear of the terminals, without loading them.

const sequences = new Map<number, (data: string) => void>();
const starts: (() => void)[] = [];

/** Hears `ESC ] number ; data BEL` from Run, the REPL and the shell. The data is untrusted. */
export function onSequence(number: number, handler: (data: string) => void): void {
  sequences.set(number, handler);
}

/** Hears that a Run begins, or that its output is about to be shown again after a reload. */
export function onStart(handler: () => void): void {
  starts.push(handler);
}

export const listeners = { sequences, starts };
