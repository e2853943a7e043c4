// The text of a console: the little of a terminal that beginners' programs
// need, in bounded memory. It knows nothing of the page.

/** Who wrote a line: the program on either stream, the student, or Sparkler. */
export type Voice = "stdout" | "stderr" | "entry" | "note";

export interface Line {
  voice: Voice;
  text: string;
}

export const MAX_LINES = 2000;
export const MAX_CHARACTERS = 200_000;
/** Longer lines are broken, so that the oldest part of one can be dropped. */
export const MAX_COLUMNS = 4000;
/** An escape sequence that has not ended by this length is taken for text. */
const MAX_ESCAPE = 512;

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what is being parsed
const ESCAPE =
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]+[0-~]|[0-Z\\^-~])/y;
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b\n]*\x1b?|[ -/]*)$/y;
const TEXT = /[^\x00-\x08\x0a-\x1f\x7f]+/y;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: they are what is being parsed

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

export class Screen {
  /** The finished lines that are kept, oldest first. */
  readonly lines: Line[] = [];
  /** How many finished lines came before lines[0]. */
  dropped = 0;
  private characters = 0;
  private voice: Voice = "stdout";
  private cells: string[] = [];
  private column = 0;
  private unfinishedEscape = "";

  /** The line that the cursor is on. */
  get current(): Line {
    return { voice: this.voice, text: this.cells.join("") };
  }

  /** Adds output, which may be cut anywhere. A change of voice starts a new line. */
  write(chunk: string, voice: Voice): void {
    if (voice !== this.voice) this.finishLine();
    this.voice = voice;
    const text = this.unfinishedEscape + chunk;
    this.unfinishedEscape = "";
    for (let at = 0; at < text.length; ) at += this.consume(text, at);
    this.trim();
  }

  /** Ends the current line, unless it is empty. */
  finishLine(): void {
    this.unfinishedEscape = "";
    if (this.cells.length > 0) this.newLine();
  }

  /** Interprets what stands at one place in the text, and returns its length. */
  private consume(text: string, at: number): number {
    const printable = matchAt(TEXT, text, at);
    if (printable) {
      for (const character of printable) {
        if (this.column === MAX_COLUMNS) this.newLine();
        this.cells[this.column++] = character;
      }
      return printable.length;
    }
    if (text[at] === "\x1b") return this.skipEscape(text, at);
    if (text[at] === "\n") this.newLine();
    else if (text[at] === "\r") this.column = 0;
    else if (text[at] === "\b") this.column = Math.max(0, this.column - 1);
    return 1;
  }

  private skipEscape(text: string, at: number): number {
    const sequence = matchAt(ESCAPE, text, at);
    // Progress bars rely on "erase to the end of the line" after a carriage return.
    if (sequence === "\x1b[K" || sequence === "\x1b[0K") this.cells.length = this.column;
    if (sequence) return sequence.length;
    if (text.length - at > MAX_ESCAPE) return 1;
    this.unfinishedEscape = matchAt(UNFINISHED_ESCAPE, text, at) ?? "";
    return this.unfinishedEscape.length || 1;
  }

  private newLine(): void {
    const line = this.current;
    this.lines.push(line);
    this.characters += line.text.length;
    this.cells = [];
    this.column = 0;
  }

  private trim(): void {
    let excess = 0;
    while (this.lines.length - excess > MAX_LINES || this.characters > MAX_CHARACTERS) {
      this.characters -= this.lines[excess++]?.text.length ?? 0;
    }
    this.lines.splice(0, excess);
    this.dropped += excess;
  }
}
