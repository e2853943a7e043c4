// Decides whether Enter sends a REPL entry or starts another line of it.

export type ReplLanguage = "python" | "javascript";

// Each matches a comment or a string. The second group catches a long one that is left open.
const literals: Record<ReplLanguage, RegExp> = {
  python: /#.*|("""|''')(?:\\[\s\S]|[^\\])*?\1|("""|''')[\s\S]*|(["'])(?:\\.|[^\\\n])*?\3/g,
  javascript:
    /\/\/.*|\/\*[\s\S]*?\*\/|(`)(?:\\[\s\S]|[^\\])*?\1|(`|\/\*)[\s\S]*|(["'])(?:\\.|[^\\\n])*?\3/g,
};

/** The code without comments, with strings emptied and an open one turned into an open bracket. */
function skeleton(code: string, language: ReplLanguage): string {
  return code.replace(literals[language], (literal, _closed, open) => {
    if (open) return "(";
    return /^[#/]/.test(literal) ? "" : '""';
  });
}

/** The indentation of the next line, or undefined when the entry is ready to run. */
export function continuation(code: string, language: ReplLanguage): string | undefined {
  const lines = code.split("\n");
  const last = lines.at(-1) ?? "";
  const bare = skeleton(code, language).trimEnd();
  const open = (bare.match(/[([{]/g)?.length ?? 0) > (bare.match(/[)\]}]/g)?.length ?? 0);
  // A blank line ends a block, and two end anything, in case the guess here is wrong.
  if (last.trim() === "" && (!open || lines.at(-2)?.trim() === "")) return undefined;

  const indent = last.match(/^[ \t]*/)?.[0] ?? "";
  if (language === "javascript")
    return open ? indent + (/[{[]$/.test(bare) ? "  " : "") : undefined;
  if (bare.endsWith(":")) return `${indent}    `;
  return open || /\\$|^@|:[ \t]*\n/.test(bare) ? indent : undefined;
}
