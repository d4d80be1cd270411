// One solution: its picture, what it pays, and its options.

import { type Goal, type Solution, SPEC_FILE, type Vars } from "../solver/protocol.ts";
import { button, type Child, element } from "./dom.ts";
import type { Source } from "./report.ts";
import { grouped } from "./words.ts";

/** How far a small picture is enlarged, and a wide one shrunk before it scrolls. */
const ZOOM = { most: 1.5, least: 0.6 };

export function solutionView(solution: Solution, goals: Goal[], source: Source): Child[] {
  return [
    goalsView(goals),
    solution.picture && pictureView(solution.picture),
    penaltiesView(solution, source),
    optionsView(solution, goals),
  ];
}

export function goalsView(goals: Goal[]): Child {
  const goalView = ({ text, value, bound }: Goal): Child =>
    element(
      "div",
      {},
      element("dt", {}, text),
      element(
        "dd",
        {},
        value,
        bound !== value && element("small", {}, bound === null ? " not proved" : ` bound ${bound}`),
      ),
    );
  return goals.length > 0 && element("dl", { className: "goals" }, ...goals.map(goalView));
}

/** As an image, an SVG can run no script and load nothing, whatever is in it. */
function pictureView(svg: string): HTMLElement {
  const [, width, height] = /^<svg[^>]* width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const image = element("img", { src, alt: "The solution's picture. Its options are listed below." });
  image.style.maxWidth = `${Number(width) * ZOOM.most}px`;
  image.style.minWidth = `${Number(width) * ZOOM.least}px`;
  image.style.setProperty("--least-height", `${Number(height) * ZOOM.least}px`);
  return element("figure", { className: "picture" }, image);
}

function penaltiesView({ penalties, penaltyCount }: Solution, source: Source): Child {
  const rows = penalties.map(({ amount, line, statement, vars }) => {
    const place = { file: SPEC_FILE, line, column: 1, end_line: line, end_column: Infinity };
    const why = element(
      "div",
      {},
      element("code", {}, statement),
      element("p", { className: "remark" }, bindings(vars)),
    );
    return [amount, why, button(`Line ${line}`, () => source.select(place), "link")];
  });
  return penaltyCount > 0 && section("Penalties", penaltyCount, true, ["Amount", "For", "Where"], rows);
}

function optionsView({ options, positions, picture }: Solution, goals: Goal[]): Child {
  const names = [...new Set(options.flatMap(({ vars }) => vars.map(([name]) => name)))];
  const hasCosts = goals.length > 0 && options.some(({ cost }) => cost !== "0");
  const rows = options.map(({ name, vars, cost }) => {
    const values = new Map(vars);
    return [
      element("code", {}, name),
      ...names.map((variable) => values.get(variable) ?? ""),
      ...(hasCosts ? [cost] : []),
    ];
  });
  return section(
    "Chosen options",
    positions.length,
    picture === null,
    ["Option", ...names, ...(hasCosts ? ["Cost"] : [])],
    rows,
  );
}

function bindings(vars: Vars): string {
  return vars.map(([name, value]) => `${name} = ${value}`).join(", ");
}

function section(
  title: string,
  total: number,
  open: boolean,
  headings: string[],
  rows: Child[][],
): HTMLElement {
  const table = element(
    "table",
    {},
    element(
      "thead",
      {},
      element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading))),
    ),
    element(
      "tbody",
      {},
      ...rows.map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)))),
    ),
  );
  return element(
    "details",
    { open },
    element("summary", {}, title, " ", element("span", { className: "badge" }, grouped(total))),
    total > 0 && element("div", { className: "table", tabIndex: 0, role: "group", ariaLabel: title }, table),
    rows.length < total &&
      element("p", { className: "remark" }, `These are the first ${grouped(rows.length)}.`),
  );
}
