// Fills dist/ with the bundle, the grammar that other editors share, and the licences of all in it.

import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const { metafile } = buildSync({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
copyFileSync("../textmate/cover.tmLanguage.json", "dist/cover.tmLanguage.json");

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const packages = Object.keys(metafile.inputs).flatMap((input) => PACKAGE_FOLDER.exec(input)?.[0] ?? []);
const licences = ["../..", ...new Set(packages)].flatMap((folder) => {
  const owner = folder === "../.." ? "coverc" : folder.replace(/.*node_modules\//, "");
  const names = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  return names.map((name) => `== ${owner} ==\n\n${readFileSync(`${folder}/${name}`, "utf8")}`);
});
writeFileSync("dist/LICENSES.txt", licences.join("\n"));
