// What package authoring sends and takes.
import type { Result, Verdict } from "../result/types.ts";

export interface SourceFile {
  name: string;
  content: string;
}

/** What is typed for some of the format's keys. An empty value takes the key's default. */
export type Keys = Record<string, string>;

export interface Test {
  name: string;
  /** One of `kinds`. What was typed for another stays, and has no effect. */
  kind?: string;
  input: string;
  expected_output: string;
  points: string;
  hidden: boolean;
  keys?: Keys;
  compare?: Keys;
  files?: SourceFile[];
  expected_files?: SourceFile[];
  /** What the form cannot edit. It goes back as it came. */
  rest?: Record<string, unknown>;
}

/** A checker, an interactor or a wrong solution. */
export interface TeachersProgram {
  files: SourceFile[];
  keys: Keys;
}

export interface Group {
  keys: Keys;
  requires?: string[];
}

export interface Attachment {
  name: string;
  size: number;
  /** The server has the bytes, in the version that the document's origin names. */
  stored?: boolean;
  /** Base64. */
  content?: string;
}

/** An exercise as it is typed. */
export interface Doc {
  /** Work that a browser has kept may have an earlier one, which the server converts. */
  format?: number;
  base: number;
  origin: number;
  id: string;
  title: string;
  language: string;
  description: string;
  settings: Keys;
  starter: SourceFile[];
  /** Names of starter files. */
  read_only?: string[];
  solution: SourceFile[];
  tests: Test[];
  hints: string[];
  data: Attachment[];
  images: Attachment[];
  /** There are no tests, whatever is typed for them. */
  by_hand?: boolean;
  compare?: Keys;
  checker?: TeachersProgram;
  interactor?: TeachersProgram;
  groups: Group[];
  support: SourceFile[];
  wrong: TeachersProgram[];
  unit_files: SourceFile[];
  /** The unit test files have changed since their cases were found. */
  cases_stale?: boolean;
}

/** What became of small changes to the solution. */
export interface Mutations {
  possible: number;
  caught: number;
  uncompiled: number;
  missed: {
    file: string;
    line: number;
    from: string;
    to: string;
    changed: string;
    problem?: string;
  }[];
}

/** What became of a wrong solution. */
export interface LabelCheck {
  name: string;
  expected: string;
  agrees: boolean;
  score: number;
  verdicts: Partial<Record<Verdict, number>>;
  problem?: string;
}

export interface State {
  id: string;
  title: string;
  latest: number;
  published: number;
  practice: boolean;
  archived: boolean;
  unsaved: boolean;
  assignment_title?: string;
  check: {
    problem?: string;
    solution?: Result;
    wrong?: LabelCheck[];
  } | null;
  outdated: number;
  history: { number: number; at: string; author: string; means: string }[];
}

export interface Problem {
  place: string;
  message: string;
}

export interface Output {
  text: string;
  files?: SourceFile[];
  call?: { returns?: string; raises?: string; leaves?: string };
  /** The test is right as it is. */
  kept?: boolean;
  problem?: string;
  detail?: string;
}
