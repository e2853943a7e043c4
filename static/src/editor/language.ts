// Language modes, each fetched when a file first needs it.
import type { LanguageSupport } from "@codemirror/language";

const python = async () => (await import("@codemirror/lang-python")).python();
const javascript = async () => (await import("@codemirror/lang-javascript")).javascript();
const java = async () => (await import("@codemirror/lang-java")).java();
const cpp = async () => (await import("@codemirror/lang-cpp")).cpp();
const go = async () => (await import("@codemirror/lang-go")).go();
const rust = async () => (await import("@codemirror/lang-rust")).rust();

const modes: [RegExp, () => Promise<LanguageSupport>][] = [
  [/\.py$/, python],
  [/\.([cm]?js|json)$/, javascript],
  [/\.java$/, java],
  [/\.(c|cc|cpp|cxx|h|hpp)$/, cpp],
  [/\.go$/, go],
  [/\.rs$/, rust],
];

/** The mode for a file's name. Without one, or when it cannot be fetched, the file is plain text. */
export async function loadLanguage(name: string): Promise<LanguageSupport | undefined> {
  const load = modes.find(([pattern]) => pattern.test(name))?.[1];
  return load?.().catch(() => undefined);
}
