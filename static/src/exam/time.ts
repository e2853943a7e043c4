// How the time that is left is counted and worded. Knows nothing of the DOM.

/** A warning is given when so many minutes are left. */
const WARNINGS = [1, 5, 10];

/** The two clocks of this computer, in milliseconds. */
export interface Ticks {
  wall: number;
  steady: number;
}

/** The steady clock may stand still in sleep, and the other can be set back, so the faster counts. */
export function elapsed(since: Ticks, now: Ticks): number {
  return Math.max(now.wall - since.wall, now.steady - since.steady);
}

/** "1:02:03", "9:05". It reads 0:00 only when the time is up. */
export function countdown(ms: number): string {
  const all = Math.ceil(Math.max(0, ms) / 1000);
  const two = (n: number) => String(n).padStart(2, "0");
  const [hours, minutes] = [Math.floor(all / 3600), Math.floor(all / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(all % 60)}`;
}

/** The minutes of the warning that is in force, or 0. */
export function warningAt(ms: number): number {
  return WARNINGS.find((minutes) => ms <= minutes * 60_000) ?? 0;
}
