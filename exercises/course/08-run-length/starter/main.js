const readline = require("node:readline");

function encode(text) {
  let encoded = "";
  for (const letter of text) {
    // This copies every letter. Write each run once instead.
    encoded += letter;
  }
  return encoded;
}

const input = readline.createInterface({ input: process.stdin });
input.once("line", (line) => {
  console.log(encode(line));
  input.close();
});
