// What the server tells a wall. Package live describes each field.
import type { Exercise } from "../live/desk.ts";

export interface LiveClass {
  id: number;
  course: number;
  title: string;
  section: string;
  assignment: number;
  exercises: Exercise[];
  current: Exercise;
  paused: boolean;
  /** By exercise. */
  tests: Record<string, { name: string; hidden: boolean }[]>;
}

export interface Figures {
  enrolled: number;
  participants: number;
  completed: number;
  rate: number;
  average: number | null;
  struggling: number;
}

export interface Row {
  name: string;
  presence: "typing" | "idle" | "gone" | "absent";
  exercise: number;
  marks?: string;
  submitted?: boolean;
  completed?: boolean;
  score?: number;
  trouble?: string;
  need?: number;
  group?: string;
}

export interface Student extends Row {
  id: number;
}

export interface Tile {
  file: string;
  code: string;
  first: number;
  line: number;
  column: number;
  status?: "running" | "error" | "output" | "passed";
  output?: string;
  hidden?: boolean;
}

export interface ConsoleState {
  output: string;
  running: boolean;
  ending?: string;
}

export interface Opened {
  student: number;
  exercise: number;
  console: ConsoleState;
}

export interface Group {
  id: string;
  exercise: number;
  heading: string;
  test?: string;
  hidden?: boolean;
  students: number[];
}

export interface Hint {
  id: number;
  exercise: number;
  group: string;
  heading: string;
  body: string;
  given: number;
}

/** Other modules add their parts by declaration merging. */
export interface WallParts {
  class: LiveClass | null;
  figures: Figures;
  /** These two come as changes, by student. */
  rows: Record<string, Row | null>;
  tiles: Record<string, Tile | null>;
  opened: Opened | null;
  groups: Group[];
  hints: Hint[];
}
