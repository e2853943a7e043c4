const readline = require("node:readline");

function encode(text) {
  let encoded = "";
  let start = 0;
  while (start < text.length) {
    let end = start;
    while (text[end] === text[start]) {
      end++;
    }
    const length = end - start;
    encoded += length > 1 ? `${length}${text[start]}` : text[start];
    start = end;
  }
  return encoded;
}

const input = readline.createInterface({ input: process.stdin });
input.once("line", (line) => {
  console.log(encode(line));
  input.close();
});
