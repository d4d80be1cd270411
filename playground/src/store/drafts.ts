// What the browser keeps. Each spec has a draft of its own, so opening one never overwrites another.

import * as database from "idb-keyval";
import type { Inputs } from "../solver/protocol.ts";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";
import { fromJson, haveSameContent, toJson, type Work } from "./work.ts";

export interface Draft extends Work {
  /** An example's name, or else a random one that starts with where the spec came from. */
  readonly id: string;
  /** False for a spec from a link, until the user runs it. */
  readonly isTrusted: boolean;
}

const DRAFT_KEY = "coverc:draft:";
const FILES_KEY = "coverc:files:";
const CURRENT_KEY = "coverc:current";

/** This page's latest drafts that the browser would not store. */
const unsaved = new Map<string, Draft>();

/** Unlike `localStorage`, the database does not tell other tabs of a change. */
const fileChanges = new BroadcastChannel(FILES_KEY);

/** Storage may be full, or turned off. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** An example as it is bundled. */
export function original(id: string): Draft | undefined {
  const text = EXAMPLES.get(id);
  return text === undefined ? undefined : { id, name: id, text, params: new Map(), isTrusted: true };
}

export function isOriginal(draft: Draft): boolean {
  const example = original(draft.id);
  return example !== undefined && haveSameContent(draft, example);
}

export function load(id: string): Draft | undefined {
  const stored = attempt((): Draft => {
    const json = JSON.parse(localStorage.getItem(DRAFT_KEY + id) ?? "") as Record<string, unknown>;
    return { ...fromJson(json), id, isTrusted: json.isTrusted === true };
  });
  return unsaved.get(id) ?? stored ?? original(id);
}

/** Says whether it will survive a reload. */
export function save(draft: Draft): boolean {
  const isSaved = attempt(() => {
    if (isOriginal(draft)) localStorage.removeItem(DRAFT_KEY + draft.id);
    else
      localStorage.setItem(
        DRAFT_KEY + draft.id,
        JSON.stringify({ ...toJson(draft), isTrusted: draft.isTrusted }),
      );
    return true;
  });
  if (isSaved) unsaved.delete(draft.id);
  else unsaved.set(draft.id, draft);
  return isSaved ?? false;
}

export function remove(id: string): void {
  unsaved.delete(id);
  attempt(() => localStorage.removeItem(DRAFT_KEY + id));
  void saveFiles(id, new Map());
}

/** The user's own specs, and the examples that they have edited. */
export function all(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(DRAFT_KEY)).map((key) => key.slice(DRAFT_KEY.length));
  const drafts = [...new Set([...ids, ...unsaved.keys()])].flatMap((id) => load(id) ?? []);
  return drafts.sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
}

/** A draft for it, under a name that no other has. A link that is opened twice gets only one. */
export function create(work: Work, origin: "own" | "link"): Draft {
  const others = all().filter(({ id }) => !EXAMPLES.has(id));
  const twin = others.find((other) => other.id.startsWith("link:") && haveSameContent(other, work));
  if (origin === "link" && twin) return { ...twin, isTrusted: false };
  let name = work.name;
  for (let number = 2; others.some((other) => other.name === name); number++) name = `${work.name} ${number}`;
  const id = `${origin}:${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  return { ...work, id, name, isTrusted: origin === "own" };
}

/** What this tab last showed, or else any tab. */
export function current(): string {
  const id = attempt(() => sessionStorage.getItem(CURRENT_KEY) ?? localStorage.getItem(CURRENT_KEY));
  return id && load(id) ? id : FIRST_EXAMPLE;
}

export function setCurrent(id: string): void {
  attempt(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(CURRENT_KEY, id)));
}

export function onChangeInOtherTab(listen: (id: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(DRAFT_KEY)) listen(key.slice(DRAFT_KEY.length));
  });
  fileChanges.onmessage = ({ data }: MessageEvent<string>): void => listen(data);
}

export async function loadFiles(id: string): Promise<Inputs["files"]> {
  try {
    return (await database.get<Inputs["files"]>(FILES_KEY + id)) ?? new Map();
  } catch {
    return new Map();
  }
}

/** Says whether they will survive a reload. */
export async function saveFiles(id: string, files: Inputs["files"]): Promise<boolean> {
  try {
    await (files.size > 0 ? database.set(FILES_KEY + id, files) : database.del(FILES_KEY + id));
    fileChanges.postMessage(id);
    return true;
  } catch {
    return false;
  }
}
