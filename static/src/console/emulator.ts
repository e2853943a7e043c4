// xterm.js, set up for programs that nobody vouches for. It is large, so it is loaded on demand.
import { FitAddon } from "@xterm/addon-fit";
import { type IBufferCellPosition, type ILink, type ITheme, Terminal } from "@xterm/xterm";
import { listeners } from "./hooks.ts";
import { keyFilter } from "./keys.ts";
import { findPlaces, type Place } from "./places.ts";

const SCROLLBACK = 5000;
/** How many rows a screen reader can go back through. */
const TRANSCRIBED = 200;
/** Titles, the palette, links and the clipboard. */
const IGNORED_SEQUENCES = [0, 1, 2, 4, 8, 10, 11, 12, 52];
/** Sequences that xterm.js repeats as often as they say, which could hang the page. */
const REPEATED = ["b", "L", "M", "S", "T", "I", "Z"];
const MAX_REPEATS = 1000;
/** Leaves the modes that a killed program may have left on: the mouse, colours, a hidden cursor. */
const USUAL_MODES = "\x18\x1b[?1000;1002;1003;1006l\x1b[!p";

export interface EmulatorOptions {
  label: string;
  /** The id of the text that says how to leave. */
  describedBy: string;
  running(): boolean;
  onInput(data: string): void;
  onResize(): void;
  onChange(): void;
  links?: { files(): string[]; open(place: Place): void } | undefined;
}

export class Emulator {
  private readonly terminal = new Terminal({
    scrollback: SCROLLBACK,
    lineHeight: 1.25,
    minimumContrastRatio: 4.5,
    cursorInactiveStyle: "none",
    logLevel: "off",
  });
  private readonly fitter = new FitAddon();
  private replaying = false;

  constructor(
    private readonly host: HTMLElement,
    private readonly options: EmulatorOptions,
  ) {
    const { terminal } = this;
    terminal.loadAddon(this.fitter);
    terminal.attachCustomKeyEventHandler(keyFilter(terminal, options.running));
    // What old output asks of the terminal was answered when it was new.
    terminal.onData((data) => (this.replaying && data[0] === "\x1b") || options.onInput(data));
    terminal.onResize(options.onResize);
    terminal.onWriteParsed(options.onChange);
    terminal.registerLinkProvider({ provideLinks: (row, give) => give(this.links(row - 1)) });
    for (const number of IGNORED_SEQUENCES) terminal.parser.registerOscHandler(number, () => true);
    for (const final of REPEATED) {
      terminal.parser.registerCsiHandler({ final }, ([times]) => Number(times) > MAX_REPEATS);
    }
    for (const number of listeners.sequences.keys()) {
      terminal.parser.registerOscHandler(number, (data) => {
        try {
          listeners.sequences.get(number)?.(data);
        } catch (error) {
          reportError(error);
        }
        return true;
      });
    }
    window.addEventListener("sparkler:look", () => this.restyle());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.restyle());
    new ResizeObserver(() => this.fit()).observe(host);
    this.scrollByTouch();
    this.fit();
  }

  get size(): { rows: number; cols: number } {
    return { rows: this.terminal.rows, cols: this.terminal.cols };
  }

  /** Calls `done` when the text, and all before it, has been interpreted. */
  write(text: string, done?: () => void): void {
    this.terminal.write(text, done);
  }

  /** Like `write`, for output that has been shown before. */
  replay(text: string, done: () => void): void {
    this.terminal.write("", () => {
      this.replaying = true;
    });
    this.terminal.write(text, () => {
      this.replaying = false;
      done();
    });
  }

  clear(): void {
    this.write(`${USUAL_MODES}\x1bc`);
  }

  /** Readies the screen for another program, below what the last one printed. */
  settle(): void {
    const { type, cursorX } = this.terminal.buffer.active;
    const leave = type === "alternate" ? "\x1b[?1049l" : cursorX > 0 ? "\r\n" : "";
    this.write(USUAL_MODES + leave);
  }

  focus(): void {
    this.terminal.focus();
  }

  /** The latest lines, with those that were wrapped joined again. */
  lines(): string[] {
    const buffer = this.terminal.buffer.active;
    let end = buffer.length;
    while (end > 0 && !buffer.getLine(end - 1)?.translateToString(true)) end--;
    const lines: string[] = [];
    for (let y = Math.max(0, end - TRANSCRIBED); y < end; y++) {
      const row = buffer.getLine(y);
      lines.push(((row?.isWrapped && lines.pop()) || "") + (row?.translateToString(true) ?? ""));
    }
    return lines;
  }

  /** Opens the terminal once it can be seen: xterm.js measures its letters only then. */
  fit(): void {
    const { terminal, host, options } = this;
    if (host.clientWidth === 0 || host.clientHeight === 0) return;
    if (!terminal.element) {
      this.restyle();
      terminal.open(host);
      terminal.textarea?.setAttribute("aria-label", options.label);
      terminal.textarea?.setAttribute("aria-describedby", options.describedBy);
    }
    this.fitter.fit();
  }

  private restyle(): void {
    const style = getComputedStyle(this.host);
    const token = (name: string) => style.getPropertyValue(`--${name}`).trim();
    const theme: ITheme = {
      background: token("sunken"),
      foreground: token("text"),
      cursor: token("accent"),
      cursorAccent: token("sunken"),
      selectionBackground: token("selection"),
      brightBlack: token("muted"),
    };
    const palette = {
      Red: "bad",
      Green: "good",
      Yellow: "warn",
      Blue: "code-name",
      Magenta: "code-keyword",
      Cyan: "code-type",
    };
    for (const [colour, name] of Object.entries(palette)) {
      Object.assign(theme, {
        [colour.toLowerCase()]: token(name),
        [`bright${colour}`]: token(name),
      });
    }
    const [fontFamily, fontSize] = [token("mono"), Number.parseFloat(style.fontSize)];
    this.terminal.options = { theme, fontFamily, fontSize };
    if (this.terminal.element) this.fit();
  }

  /** The links in the line that a row is part of. */
  private links(row: number): ILink[] {
    const { links } = this.options;
    const buffer = this.terminal.buffer.active;
    if (!links) return [];
    let first = row;
    while (first > Math.max(0, row - 4) && buffer.getLine(first)?.isWrapped) first--;
    let text = "";
    const cells: IBufferCellPosition[] = [];
    for (let y = first; y <= row + 4 && (y === first || buffer.getLine(y)?.isWrapped); y++) {
      for (let x = 0; x < this.terminal.cols; x++) {
        const cell = buffer.getLine(y)?.getCell(x);
        if (cell?.getWidth()) text += cell.getChars() || " ";
        while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
      }
    }
    return findPlaces(text, links.files()).flatMap((place) => {
      const [start, end] = [cells[place.from], cells[place.to - 1]];
      const activate = () => links.open(place);
      return start && end ? [{ text: place.file, range: { start, end }, activate }] : [];
    });
  }

  /** xterm.js scrolls by wheel alone. At either end of the output, the page scrolls instead. */
  private scrollByTouch(): void {
    let from = 0;
    this.host.addEventListener("touchstart", (event) => {
      from = event.touches[0]?.clientY ?? 0;
    });
    this.host.addEventListener("touchmove", (event) => {
      const { viewportY, baseY } = this.terminal.buffer.active;
      const moved = from - (event.touches[0]?.clientY ?? from);
      if (event.touches.length > 1 || viewportY === (moved < 0 ? 0 : baseY)) return;
      if (event.cancelable) event.preventDefault();
      const rowHeight = this.host.clientHeight / this.terminal.rows;
      const rows = Math.trunc(moved / rowHeight);
      this.terminal.scrollLines(rows);
      from -= rows * rowHeight;
    });
  }
}
