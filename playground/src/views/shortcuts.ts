// Keys that press buttons. Each button declares its own, in `aria-keyshortcuts`.

import { byId, element, fill } from "./dom.ts";

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

function keysOf(event: KeyboardEvent): string {
  // On a Mac, Option turns a letter into a symbol.
  const key = event.altKey && IS_APPLE ? event.code.replace(/^Key/, "") : event.key;
  const held = [
    (event.ctrlKey || event.metaKey) && "Control",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
  ];
  return [...held.filter(Boolean), key].join("+").toLowerCase();
}

export function bindShortcuts(): void {
  const shortcuts = [...document.querySelectorAll<HTMLElement>("[aria-keyshortcuts]")].map((control) => {
    const keys = control.ariaKeyShortcuts ?? "";
    const shown = keys
      .replace("Control", IS_APPLE ? "⌘" : "Ctrl")
      .replace("Alt", IS_APPLE ? "⌥" : "Alt")
      .replace("Escape", "Esc");
    control.title = `${control.title} (${shown})`;
    return { control, keys: keys.toLowerCase(), shown };
  });
  const rows = shortcuts.map(({ control, shown }) =>
    element(
      "div",
      {},
      element("dt", {}, control.ariaLabel ?? control.textContent),
      element("dd", {}, element("kbd", {}, shown)),
    ),
  );
  fill(byId("shortcuts"), ...rows, ...byId("shortcuts").children);

  const press = (event: KeyboardEvent): void => {
    const control = shortcuts.find(({ keys }) => keys === keysOf(event))?.control;
    if (!control || document.querySelector("dialog[open]")) return;
    // When nothing runs, Escape is the editor's.
    if (event.key === "Escape" && control.ariaDisabled === "true") return;
    event.preventDefault();
    event.stopPropagation();
    control.click();
  };
  addEventListener("keydown", press, { capture: true });
}
