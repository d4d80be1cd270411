// Numbers and places as the page writes them.

import { type Place, SPEC_FILE } from "../solver/protocol.ts";

/** A whole number of any size, with its thousands marked. */
export function grouped(number: number | string): string {
  return BigInt(number).toLocaleString("en");
}

export function counted(number: number | string, noun: string): string {
  return `${grouped(number)} ${noun}${String(number) === "1" ? "" : "s"}`;
}

export function roughly(number: number): string {
  return number.toLocaleString("en", {
    notation: number < 1e15 ? "compact" : "scientific",
    maximumSignificantDigits: 3,
  });
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function fileSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The compiler names a param's value by the flag that would have given it. */
export function placeName({ file, line }: Place): string {
  return file === SPEC_FILE ? `Line ${line}` : `${file.replace(/^-D /, "Param ")}, line ${line}`;
}
