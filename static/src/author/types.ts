// What package authoring sends and takes.
import type { Result } from "../result/types.ts";

export interface SourceFile {
  name: string;
  content: string;
}

export interface Test {
  name: string;
  input: string;
  expected_output: string;
  points: string;
  hidden: boolean;
  /** What the form cannot edit. It goes back as it came. */
  rest?: Record<string, unknown>;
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
  base: number;
  origin: number;
  id: string;
  title: string;
  language: string;
  description: string;
  settings: Record<string, string>;
  starter: SourceFile[];
  /** Names of starter files. */
  read_only?: string[];
  solution: SourceFile[];
  tests: Test[];
  hints: string[];
  data: Attachment[];
  images: Attachment[];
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
    wrong?: { name: string; problem?: string }[];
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
  problem?: string;
  detail?: string;
}
