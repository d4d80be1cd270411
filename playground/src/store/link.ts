// Links that carry a spec. It goes in the fragment, which browsers send to no server.

import { fromJson, toJson, type Work } from "./work.ts";

const PREFIX = "#spec=";
/** A short link can unpack to any size. */
const MOST_BYTES = 1 << 20;

export function isLink(fragment: string): boolean {
  return fragment.startsWith(PREFIX);
}

/** `null` if the spec is too large. */
export async function toFragment(work: Work): Promise<string | null> {
  const json = new Blob([JSON.stringify(toJson(work))]);
  if (json.size > MOST_BYTES) return null;
  // This format ends in a checksum, so a damaged link never reads as another spec.
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if the link is damaged or too large. */
export async function fromFragment(fragment: string): Promise<Work> {
  const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
  const unpacked = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit());
  return fromJson(await new Response(unpacked).json());
}

function limit(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError("too large");
      controller.enqueue(chunk);
    },
  });
}
