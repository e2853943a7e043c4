// Finishes a description that the server has rendered. What it needs is fetched only if it is used.

const MATHS = "code.language-math, code.language-displaymath";

/** Typesets the formulas under root and colours its code. Failing that, they stay readable as they are. */
export async function finishProse(root: ParentNode): Promise<void> {
  const formulas = [...root.querySelectorAll<HTMLElement>(MATHS)];
  const listings = [...root.querySelectorAll<HTMLElement>(`pre > code[class]:not(${MATHS})`)];
  await Promise.allSettled([
    formulas.length > 0 && import("./maths.ts").then(({ typeset }) => formulas.forEach(typeset)),
    listings.length > 0 &&
      import("../listing/colour.ts").then(({ colourLines }) =>
        Promise.all(listings.map((code) => colourLines([code], fileFor(code.className)))),
      ),
  ]);
}

const extensions = new Map([
  ["python", "py"],
  ["python3", "py"],
  ["javascript", "js"],
  ["node", "js"],
  ["c++", "cpp"],
  ["golang", "go"],
  ["rust", "rs"],
]);

function fileFor(className: string): string {
  const language = className.replace("language-", "").toLowerCase();
  return `code.${extensions.get(language) ?? language}`;
}
