// The page's end of a worker.

import moduleUrl from "../../build/coverc.wasm?url";
import type { FromWorker, Inputs, Message, Question, ToWorker } from "./protocol.ts";
// An inlined worker is bound by the page's content security policy, and restarts with no request.
import SolverWorker from "./worker.ts?worker&inline";

let download: Promise<WebAssembly.Module> | undefined;

/** All workers share one module, and so the machine code that the browser makes of it. */
function sharedModule(): Promise<WebAssembly.Module> {
  download ??= fetchModule().catch((error: unknown) => {
    download = undefined;
    throw error;
  });
  return download;
}

async function fetchModule(): Promise<WebAssembly.Module> {
  const response = await fetch(moduleUrl);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Streaming would need the server to know the file's type.
  return WebAssembly.compile(await response.arrayBuffer());
}

interface Job {
  hear: (message: Message) => void;
  finish: (answer: Message | null) => void;
  last?: Message;
  deadline?: number;
}

/** Answers one question at a time, off the page's thread. */
export class Solver {
  #worker?: Worker;
  #job?: Job;

  /** Gives `null` if the question is abandoned, as it is when another is asked. */
  ask(question: Question, inputs: Inputs, hear: Job["hear"] = () => undefined): Promise<Message | null> {
    this.abandon();
    return new Promise((finish) => {
      const job = (this.#job = { hear, finish });
      sharedModule()
        .then((module) => {
          if (this.#job !== job) return;
          this.#worker ??= this.#newWorker();
          this.#worker.postMessage({ module, question, inputs } satisfies ToWorker);
        })
        .catch((error: unknown) => {
          if (this.#job === job)
            this.#end({ kind: "crashed", message: `The solver could not be loaded (${String(error)}).` });
        });
    });
  }

  /** Asks for what is known so far, and ends the worker if that takes over `patience` ms. */
  stop(patience: number): void {
    const job = this.#job;
    if (!job || job.deadline !== undefined) return;
    this.#worker?.postMessage("stop" satisfies ToWorker);
    job.deadline = window.setTimeout(() => {
      // That there is no solution is told first, and stands without its reason.
      this.#end(job.last?.kind === "unsolvable" ? job.last : { kind: "stopped" });
    }, patience);
  }

  abandon(): void {
    if (this.#job) this.#end(null);
  }

  #newWorker(): Worker {
    const worker = new SolverWorker();
    worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      const job = this.#job;
      if (!job || worker !== this.#worker) return;
      if (data.kind === "done") return this.#end(job.last ?? null, data.isSpent);
      job.last = data;
      job.hear(data);
    };
    worker.onerror = worker.onmessageerror = (): void => {
      if (worker === this.#worker)
        this.#end({ kind: "crashed", message: "The solver's worker ended unexpectedly." });
    };
    return worker;
  }

  #end(answer: Message | null, endsWorker = true): void {
    if (endsWorker) {
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    clearTimeout(this.#job?.deadline);
    this.#job?.finish(answer);
    this.#job = undefined;
  }
}
