// Babel for Jest: ES modules become CommonJS, and what a test expects on is inspected first.
"use strict";

const [jest, commonJS] = process.argv.slice(2);
const part = (name) => require(require.resolve(name, { paths: [jest, commonJS] }));
const babel = part("@babel/core");

const inspectReceived = ({ types }) => ({
  visitor: {
    CallExpression({ node }) {
      if (node.callee.name !== "expect" || !types.isExpression(node.arguments[0])) return;
      node.arguments[0] = types.callExpression(types.identifier("sparklerHonest"), [
        node.arguments[0],
      ]);
    },
  },
});

const plugins = [inspectReceived, part("babel-plugin-jest-hoist"), require(commonJS)];

exports.process = (source, filename) =>
  babel.transformSync(source, {
    filename,
    plugins,
    babelrc: false,
    configFile: false,
    browserslistConfigFile: false,
    highlightCode: false,
    retainLines: true,
    sourceType: "unambiguous",
  });
