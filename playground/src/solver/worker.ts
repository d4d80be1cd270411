// Answers each question in a new instance of the module, so that nothing outlives a crash.

import type { FromWorker, Inputs, Message, Question, ToWorker } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  answer: () => void;
}

/** JavaScript Promise Integration, which lets the module wait while the worker reads its messages. */
interface Suspension {
  Suspending?: new (call: () => Promise<boolean>) => WebAssembly.ImportValue;
  promising?: (call: () => void) => () => Promise<void>;
}

/** Past this, ending the worker is the sure way to give the memory back. */
const SPENT_BYTES = 256 << 20;

let isStopWanted = false;

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  isStopWanted = data === "stop";
  if (data !== "stop") void answer(data.module, parts(data.question, data.inputs));
};

function post(message: FromWorker): void {
  postMessage(message);
}

/** The request, and then its files. */
function parts(question: Question, { text, params, files }: Inputs): Uint8Array[] {
  const request = { question, text, params: Object.fromEntries(params), paths: [...files.keys()] };
  // Half of a surrogate pair is no character to Rust.
  const json = JSON.stringify(request, (_, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  return [new TextEncoder().encode(json), ...[...files.values()].map((bytes) => new Uint8Array(bytes))];
}

async function answer(module: WebAssembly.Module, parts: Uint8Array[]): Promise<void> {
  const { Suspending, promising } = WebAssembly as Suspension;
  let exports: Exports;
  let last: Message | undefined;
  // An address above 2 GiB arrives as a negative number.
  const bytesAt = (address: number): Uint8Array => new Uint8Array(exports.memory.buffer, address >>> 0);
  const worker = {
    milliseconds: (): number => performance.now(),
    is_stop_wanted: Suspending ? new Suspending(readMessages) : (): boolean => false,
    part_size: (part: number): number => parts[part]?.length ?? 0,
    read_part: (part: number, into: number): void => bytesAt(into).set(parts[part] ?? []),
    send: (json: number, size: number): void => {
      last = JSON.parse(new TextDecoder().decode(bytesAt(json).subarray(0, size))) as Message;
      post(last);
    },
  };
  try {
    const instance = await WebAssembly.instantiate(module, { ...unusedImports(module), worker });
    exports = instance.exports as unknown as Exports;
    post({ kind: "started" });
    if (promising) await promising(exports.answer)();
    else exports.answer();
    post({ kind: "done", isSpent: exports.memory.buffer.byteLength > SPENT_BYTES });
  } catch (error) {
    // A panic has already said what it was.
    if (last?.kind !== "crashed") post({ kind: "crashed", message: cause(error) });
    post({ kind: "done", isSpent: true });
  }
}

/** Takes a turn of the event loop. A timer would add 4 ms. */
function readMessages(): Promise<boolean> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => {
      port1.close();
      resolve(isStopWanted);
    };
    port2.postMessage(null);
  });
}

/** The workbook reader links wasm-bindgen, for a clock that it never reads. */
function unusedImports(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = (): never => {
      throw new Error(`the module called ${from}.${name}`);
    };
  }
  return imports;
}

function cause(error: unknown): string {
  const advice = "The `coverc` command may still manage it.";
  const text = String(error);
  if (/call stack|recursion/i.test(text)) return `The spec is nested too deeply for this browser. ${advice}`;
  // Rust aborts with `unreachable`, and no panic, when an allocation fails.
  if (/unreachable|out of memory|allocate/i.test(text)) return `The solver ran out of memory. ${advice}`;
  return `The solver failed: ${text}`;
}
