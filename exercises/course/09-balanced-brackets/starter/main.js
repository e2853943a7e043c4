const readline = require("node:readline");

function isBalanced(text) {
  // Replace this line with your own code.
  return text === "";
}

const input = readline.createInterface({ input: process.stdin });
input.once("line", (line) => {
  console.log(isBalanced(line) ? "balanced" : "unbalanced");
  input.close();
});
