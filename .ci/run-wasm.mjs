// Runs a test binary for wasm32-unknown-unknown, with no file, clock or thread to be had.
// A test that fails traps, and the stack names it.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 40;
const module = await WebAssembly.compile(readFileSync(process.argv[2]));
// The workbook reader links wasm-bindgen, for a clock that it never reads. Any call is a failure.
const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  (imports[from] ??= {})[name] = () => {
    throw new Error(`the core called ${from}.${name}`);
  };
}
const { exports } = await WebAssembly.instantiate(module, imports);
process.exitCode = exports.main(0, 0);
console.log(`${process.argv[2]} ended with ${process.exitCode}`);
