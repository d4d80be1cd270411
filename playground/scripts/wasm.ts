// Builds the crate in `wasm/` into `build/coverc.wasm`. `.cargo/config.toml` has the flags.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";

function fail(message: string): never {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** Runs one of Rust's tools, and gives what it prints. */
function run(tool: string, ...args: string[]): string {
  const { error, status, stdout } = spawnSync(tool, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (error) fail(`cannot run ${tool} (${error.message}); the playground is built with Rust`);
  if (status !== 0) fail(`${tool} ${args.join(" ")} failed`);
  return stdout.trim();
}

if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) {
  fail(`this Rust has no WebAssembly target; add it with \`rustup target add ${TARGET}\``);
}
run("cargo", "build", "--locked", "--release", "--package", "coverc-playground");
const metadata = JSON.parse(run("cargo", "metadata", "--no-deps", "--format-version=1")) as {
  target_directory: string;
};
mkdirSync("build", { recursive: true });
copyFileSync(
  join(metadata.target_directory, TARGET, "release", "coverc_playground.wasm"),
  "build/coverc.wasm",
);
