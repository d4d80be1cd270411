// The bundled specs, and their places in the menu.

const files = import.meta.glob<string>("../../../specs/*.cover", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Texts by name. */
export const EXAMPLES: ReadonlyMap<string, string> = new Map(
  Object.entries(files).map(([path, text]) => [
    path.replace(/^.*\/|\.cover$/g, ""),
    text.replaceAll("\r\n", "\n"),
  ]),
);

export const FIRST_EXAMPLE = "pentominoes";

const TOPICS = Object.entries({
  Tilings: /ominoes|iamonds|hexes|soma|calendar/,
  Puzzles: /sudoku|killer|kakuro|hitori|slitherlink|word-square|matchsticks/,
  Rotas: /rota/,
  "Tests and CI": /^test-|^ci-|owners|pairwise|covering-array/,
});

/** Names by topic, in the menu's order. */
export function examplesByTopic(): [string, string[]][] {
  const rest = "Classics";
  const topicOf = (name: string): string => TOPICS.find(([, names]) => names.test(name))?.[0] ?? rest;
  const topics = [...TOPICS.map(([topic]) => topic), rest];
  return topics.map((topic) => [topic, [...EXAMPLES.keys()].filter((name) => topicOf(name) === topic)]);
}
