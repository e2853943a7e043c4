// The exercise page's one connection to the live class.
import { byId } from "../dom.ts";
import { Channel } from "./channel.ts";

export interface Exercise {
  id: number;
  slug: string;
  title: string;
  language: string;
}

export interface Message {
  id: number;
  /** Empty for a kept hint. */
  author: string;
  about: string;
  body: string;
  read: boolean;
}

/** Other modules add their parts by declaration merging. */
export interface DeskParts {
  class: { id: number; title: string; current: Exercise; paused: boolean; here: boolean } | null;
  watchers: { wall: string[]; close: string[] };
  messages: Message[];
}

const { exercise = "", course } = byId("main").dataset;

export const desk = new Channel<DeskParts>(
  `/ws/exercises/${encodeURIComponent(exercise)}/live?course=${course}`,
);

export function exerciseAddress(slug: string): string {
  return `/exercises/${encodeURIComponent(slug)}?course=${course}`;
}
