const readline = require("node:readline");

function isPalindrome(text) {
  const tidy = text.toLowerCase().replace(/[^a-z0-9]/g, "");
  for (let left = 0, right = tidy.length - 1; left < right; left++, right--) {
    if (tidy[left] !== tidy[right]) {
      return false;
    }
  }
  return true;
}

const input = readline.createInterface({ input: process.stdin });
input.once("line", (line) => {
  console.log(isPalindrome(line) ? "yes" : "no");
  input.close();
});
