const readline = require("node:readline");

function isPalindrome(text) {
  // Replace this line with your own code.
  return text.length === 1;
}

const input = readline.createInterface({ input: process.stdin });
input.once("line", (line) => {
  console.log(isPalindrome(line) ? "yes" : "no");
  input.close();
});
