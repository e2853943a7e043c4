const readline = require("node:readline");

const closers = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);

function isBalanced(text) {
  const awaited = [];
  for (const character of text) {
    if (closers.has(character)) {
      awaited.push(closers.get(character));
    } else if (")]}".includes(character) && awaited.pop() !== character) {
      return false;
    }
  }
  return awaited.length === 0;
}

const input = readline.createInterface({ input: process.stdin });
input.once("line", (line) => {
  console.log(isBalanced(line) ? "balanced" : "unbalanced");
  input.close();
});
