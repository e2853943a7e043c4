// How figures and times are written.

/** A moment in the viewer's time zone and language. A precise one has seconds and names the zone. */
export function formatTime(iso: string, precise: boolean): string {
  return new Date(iso).toLocaleString(undefined, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    ...(precise && { second: "2-digit", timeZoneName: "short" }),
  });
}

/** Rewrites the times that the server rendered in UTC. */
export function localiseTimes(root: ParentNode): void {
  for (const time of root.querySelectorAll("time")) {
    time.textContent = formatTime(time.dateTime, time.hasAttribute("data-precise"));
  }
}

export function formatSeconds(seconds: number): string {
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`;
}

export function formatBytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

export function formatPoints(points: number): string {
  return String(Number(points.toFixed(2)));
}

/** Rounds down, so that only full marks read as 100%. */
export function formatScore(score: number): string {
  return `${Math.floor(score + 1e-9)}%`;
}

/** "1 test", "2 tests". */
export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/** A place in a queue, from 1. */
export function inLine(place: number): string {
  return place === 1 ? "You are next in line." : `You are number ${place} in line.`;
}
