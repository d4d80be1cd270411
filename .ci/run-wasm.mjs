// Runs a test binary for wasm32-unknown-unknown. It gets no imports, so no file, clock or thread.
// A test that fails traps, and the stack names it.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 40;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {});
process.exitCode = instance.exports.main(0, 0);
console.log(`${process.argv[2]} ended with ${process.exitCode}`);
