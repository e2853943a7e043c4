// What was typed into the REPL, for the up and down arrows.

export const MAX_ENTRIES = 200;

export class EntryHistory {
  private readonly entries: string[] = [];
  private at = 0;
  /** What was being typed when the student stepped back. */
  private unsent = "";

  add(entry: string): void {
    if (entry !== this.entries.at(-1)) this.entries.push(entry);
    if (this.entries.length > MAX_ENTRIES) this.entries.shift();
    this.at = this.entries.length;
  }

  /** Moves to an older (-1) or newer (1) entry, and returns the text to show in place of typed. */
  step(by: -1 | 1, typed: string): string {
    const to = this.at + by;
    if (to < 0 || to > this.entries.length) return typed;
    if (this.at === this.entries.length) this.unsent = typed;
    this.at = to;
    return this.entries[to] ?? this.unsent;
  }
}
