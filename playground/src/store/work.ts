// A spec with its params, and its form in a link or in storage.

import type { Argument } from "../solver/protocol.ts";

export interface Work {
  readonly name: string;
  readonly text: string;
  readonly params: ReadonlyMap<string, Argument>;
}

const LONGEST_NAME = 60;

export function toJson({ name, text, params }: Work): Record<string, unknown> {
  return { name, text, params: Object.fromEntries(params) };
}

/** Throws unless it has the shape that `toJson` gives. */
export function fromJson(json: unknown): Work {
  const { name, text, params } = json as Record<string, unknown>;
  if (typeof name !== "string" || typeof text !== "string") throw new TypeError("not a spec");
  const pairs = Object.entries(params as object).map(([param, value]) => [param, argumentOf(value)] as const);
  return { name: name.slice(0, LONGEST_NAME), text, params: new Map(pairs) };
}

function argumentOf(json: unknown): Argument {
  const { text, file } = json as Record<string, unknown>;
  if (typeof text === "string") return { text };
  if (typeof file === "string") return { file };
  throw new TypeError("not an argument");
}

export function haveSameContent(one: Work, other: Work): boolean {
  return one.text === other.text && JSON.stringify([...one.params]) === JSON.stringify([...other.params]);
}
