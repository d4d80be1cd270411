// One message at a time, below the header. It stays until it is closed or replaced.

import { button, byId, type Child, element, fill, prose } from "./dom.ts";

export function notify(tone: "info" | "bad", text: string, ...controls: Child[]): void {
  const close = button("×", clearNotice, "icon", "Close the message");
  fill(
    byId("notice"),
    element("div", { className: `banner ${tone}` }, element("p", {}, ...prose(text)), ...controls, close),
  );
}

export function clearNotice(): void {
  fill(byId("notice"));
}
