// The data files, and dropping more.

import type { Inputs } from "../solver/protocol.ts";
import { button, byId, type Child, element, fill } from "./dom.ts";
import { fileSize } from "./words.ts";

export function showFiles({ text, params, files }: Inputs, remove: (path: string) => void): void {
  const fileView = ([path, bytes]: [string, ArrayBuffer]): Child => {
    const readers = [...params]
      .filter(([, value]) => "file" in value && value.file === path)
      .map(([name]) => name);
    const use =
      readers.length > 0
        ? `as ${readers.join(", ")}`
        : !text.includes(`${path}"`) && `read it with load(${JSON.stringify(path)})`;
    return element(
      "li",
      {},
      element("code", {}, path),
      element("span", { className: "remark" }, [fileSize(bytes.byteLength), use].filter(Boolean).join(" · ")),
      button("×", () => (remove(path), byId("add-files").focus()), "icon", `Remove ${path}`),
    );
  };
  fill(byId("files"), ...[...files].map(fileView));
}

/** The list says what reads each file, and many params push it out of sight. */
export function revealFiles(): void {
  (byId("inputs") as HTMLDetailsElement).open = true;
  byId("files").scrollIntoView({ block: "nearest" });
}

/** The innermost target takes the files, and has the class `dropping` while they hover over it. */
export function onFileDrop(target: HTMLElement, take: (files: File[]) => void): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    target.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      target.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take([...event.dataTransfer.files]);
    });
  }
}
