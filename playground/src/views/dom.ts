// Making elements. Strings only ever become text nodes: nothing in the page parses HTML.

export type Child = Node | string | false | null | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

export function button(
  text: string,
  onclick: () => void,
  className = "small",
  ariaLabel: string | null = null,
): HTMLButtonElement {
  return element("button", { type: "button", className, onclick, ariaLabel }, text);
}

/** One of the elements of `index.html`. */
export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** A message, whose backticks mark code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** Opens the browser's file picker. */
export function pickFiles(
  options: { multiple?: boolean; accept?: string },
  take: (files: File[]) => void,
): void {
  const input = element("input", { type: "file", ...options });
  input.onchange = (): void => take([...(input.files ?? [])]);
  input.click();
}

export function download(name: string, type: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
