// The pane beside the spec: a run's progress, and then its answer.

import type { MessageOf } from "../solver/protocol.ts";
import { byId, type Child, fill } from "./dom.ts";
import type { Verdict } from "./verdict.ts";
import { duration, roughly } from "./words.ts";

const pane = byId("answer");
const bar = byId("progress") as HTMLProgressElement;

/** Greys a button but leaves it focusable, so that the keyboard keeps its place. */
export function enable(id: string, isEnabled: boolean): void {
  byId(id).ariaDisabled = String(!isEnabled);
}

/** Only the title is a live region, so a screen reader is not read every step of progress. */
function setHeading(tone: string, title: string, detail: string): void {
  pane.dataset.tone = tone;
  if (byId("status").textContent !== title) byId("status").textContent = title;
  byId("detail").textContent = detail;
}

export function showProgress(title: string, elapsed: number, progress?: MessageOf<"progress">): void {
  const { nodes = 0, found = 0, fraction = null, best = null, bound = null } = progress ?? {};
  const facts = [
    duration(elapsed),
    best !== null && `best so far ${best}`,
    bound !== null && `bound ${bound}`,
    found > 0 && `${roughly(found)} found`,
    nodes > 0 && `${roughly(nodes)} nodes`,
    fraction !== null && `about ${Math.floor(fraction * 100)}%`,
  ];
  setHeading("busy", title, facts.filter(Boolean).join(" · "));
  if (fraction === null) bar.removeAttribute("value");
  else bar.value = fraction;
  enable("stop", true);
}

export function showVerdict({ tone, title, body }: Verdict, detail = "", footnotes: Child[] = []): void {
  setHeading(tone, title, detail);
  fill(byId("result"), ...body, ...footnotes);
  enable("stop", false);
}

export function showStaleness(isStale: boolean): void {
  byId("stale").hidden = !isStale;
  pane.classList.toggle("stale", isStale);
}

/** On a phone the answer is below the spec. */
export function revealAnswer(): void {
  if (pane.getBoundingClientRect().top > innerHeight / 3) pane.scrollIntoView();
}
