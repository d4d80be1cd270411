// The compiler's lines and columns as offsets into the editor's text.

import type { Text } from "@codemirror/state";
import type { Place } from "../solver/protocol.ts";

export interface Range {
  from: number;
  to: number;
}

export function rangeOf(text: Text, place: Place): Range {
  return {
    from: offsetOf(text, place.line, place.column),
    to: offsetOf(text, place.end_line, place.end_column),
  };
}

/** The editor counts UTF-16 units. The compiler counts characters, with accents composed and no BOM. */
function offsetOf(text: Text, lineNumber: number, column: number): number {
  if (lineNumber > text.lines) return text.length;
  const line = text.line(lineNumber);
  if (/^[ -~\t]*$/.test(line.text)) return Math.min(line.from + column - 1, line.to);
  let left = column - 1 + Number(lineNumber === 1 && line.text.startsWith("\uFEFF"));
  for (const { segment, index } of new Intl.Segmenter().segment(line.text)) {
    if (left <= 0) return line.from + index;
    left -= Array.from(segment.normalize()).length;
  }
  return line.to;
}
