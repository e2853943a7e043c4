// Bundles src into dist, which is committed so that Go alone builds the server.
// The output depends only on src and package-lock.json.
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const root = import.meta.dirname;
const dist = join(root, "dist");

/** The licence of every package that has code in the bundle. */
async function notices(inputs) {
  const folders = inputs.flatMap(
    (path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const sections = [];
  for (const folder of [...new Set(folders)].sort()) {
    const read = (name) => readFile(join(root, folder, name), "utf8");
    const { name, version } = JSON.parse(await read("package.json"));
    const licence = (await readdir(join(root, folder))).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} is bundled but has no licence file`);
    sections.push(`${name} ${version}\n\n${(await read(licence)).trim()}\n`);
  }
  return sections.join(`\n${"-".repeat(72)}\n\n`);
}

/**
 * xterm.js has no setting for a strict content security policy. Its style elements are given the
 * page's nonce, and its one style attribute, which no nonce can allow, is set as a property.
 */
const xtermUnderPolicy = {
  name: "xterm-under-policy",
  setup({ onLoad }) {
    onLoad({ filter: /@xterm[\\/]xterm[\\/]lib[\\/]xterm\.mjs$/ }, async ({ path }) => {
      let contents = await readFile(path, "utf8");
      for (const [from, to] of [
        [
          /[\w.]+\.createElement\("style"\)/g,
          'Object.assign($&,{nonce:document.querySelector("[nonce]")?.nonce})',
        ],
        [/\.setAttribute\("style",/g, ".style.cssText=("],
      ]) {
        if (!contents.match(from)) throw new Error(`xterm.js no longer has ${from}`);
        contents = contents.replace(from, to);
      }
      return { contents };
    });
  },
};

// A module that some page loads lies in src/entries.
const pageScripts = (await readdir(join(root, "src/entries"))).sort();

await rm(dist, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: {
    ...Object.fromEntries(pageScripts.map((file) => [file.slice(0, -3), `src/entries/${file}`])),
    style: "src/styles/index.css",
    maths: "src/styles/maths.css",
    icon: "src/icon.svg",
  },
  outdir: dist,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome100", "firefox100", "safari15.4"],
  loader: { ".svg": "copy", ".woff2": "file" },
  chunkNames: "chunks/[name]-[hash]",
  legalComments: "none",
  banner: { js: "/*! Third-party licences: licenses.txt */" },
  // htmx has an eval that the pages turn off and their policy forbids.
  logOverride: { "direct-eval": "silent" },
  plugins: [xtermUnderPolicy],
  metafile: true,
});
await writeFile(join(dist, "licenses.txt"), await notices(Object.keys(metafile.inputs)));
