// The menu of specs: the user's own, and then the examples.

import * as drafts from "../store/drafts.ts";
import { EXAMPLES, examplesByTopic } from "../store/examples.ts";
import { byId, element, fill } from "./dom.ts";

export const menu = byId("specs") as HTMLSelectElement;

export function showMenu(current: drafts.Draft): void {
  const saved = drafts.all();
  const isEdited = (id: string): boolean =>
    saved.some((draft) => draft.id === id && !drafts.isOriginal(draft));
  const own = saved.filter(({ id }) => !EXAMPLES.has(id));
  fill(
    menu,
    own.length > 0 &&
      element(
        "optgroup",
        { label: "Your specs" },
        ...own.map(({ id, name }) => new Option(id.startsWith("link:") ? `${name} (from a link)` : name, id)),
      ),
    ...examplesByTopic().map(([label, ids]) =>
      element(
        "optgroup",
        { label },
        ...ids.map((id) => new Option(isEdited(id) ? `${id} (edited)` : id, id)),
      ),
    ),
  );
  menu.value = current.id;
  document.title = `${current.name} – coverc playground`;
}
