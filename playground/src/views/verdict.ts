// What the page says for each kind of answer.

import type { Claim, Message, MessageOf } from "../solver/protocol.ts";
import { type Child, element, prose } from "./dom.ts";
import { reportView, type Source } from "./report.ts";
import { goalsView, solutionView } from "./solution.ts";
import { counted, grouped } from "./words.ts";

export interface Verdict {
  tone: "good" | "warn" | "bad" | "plain";
  title: string;
  body: Child[];
}

/** The solutions that have been found so far, and the one that is shown. */
export interface Pages
  extends Pick<MessageOf<"solved">, "status" | "goals">, Pick<MessageOf<"more">, "solutions" | "isAll"> {
  index: number;
}

/** A longer count would not fit a heading. */
const MOST_DIGITS_IN_TITLE = 24;

export function plain(tone: Verdict["tone"], title: string, text: string): Verdict {
  return { tone, title, body: [element("p", { className: "lead" }, ...prose(text))] };
}

export function pageVerdict({ status, goals, solutions, isAll, index }: Pages, source: Source): Verdict {
  const solution = solutions[index];
  const body = solution ? solutionView(solution, goals, source) : [];
  if (status === "feasible")
    return { tone: "warn", title: "Stopped: the best so far, not proved optimal", body };
  const noun = status === "optimal" ? "Optimal solution" : "Solution";
  if (isAll && solutions.length === 1) return { tone: "good", title: `The only ${noun.toLowerCase()}`, body };
  return {
    tone: "good",
    title: `${noun} ${grouped(index + 1)}${isAll ? ` of ${grouped(solutions.length)}` : ""}`,
    body,
  };
}

/** For every answer but a solution. `best` is the least cost that the search had told of. */
export function verdict(answer: Message, source: Source, best: string | null): Verdict {
  switch (answer.kind) {
    case "count":
      return countVerdict(answer);
    case "claims":
      return claimsVerdict(answer.claims, source);
    case "solvable":
      return plain(
        "good",
        "There is a solution",
        "So there is nothing to explain. When a spec has none, Explain says why.",
      );
    case "unsolvable":
      if (!answer.reason)
        return plain("bad", "No solution", "That is proved. The search for a reason was stopped.");
      return { tone: "bad", title: "No solution", body: [reportView(answer.reason, source)] };
    case "error":
      return {
        tone: "bad",
        title: counted(answer.report.diagnostics.length, "error"),
        body: [reportView(answer.report, source)],
      };
    case "crashed":
      return plain("bad", "No answer", answer.message);
    default:
      return plain(
        "warn",
        "Stopped",
        `The run ended before its answer was known.${best === null ? "" : ` The best so far was ${best}.`}`,
      );
  }
}

function countVerdict({ count, goals }: MessageOf<"count">): Verdict {
  const noun = goals.length > 0 ? "optimal solution" : "solution";
  if (count === "0") return plain("bad", "0 solutions", "Explain says why there is none.");
  const isLong = count.length > MOST_DIGITS_IN_TITLE;
  return {
    tone: "good",
    title: isLong ? `A ${grouped(count.length)}-digit number of ${noun}s` : counted(count, noun),
    body: [
      goalsView(goals),
      element("p", { className: isLong ? "count long" : "count" }, isLong ? count : grouped(count)),
    ],
  };
}

const CLAIM_LOOKS = {
  passed: ["good", "Holds"],
  failed: ["bad", "Fails"],
  error: ["bad", "Error"],
  undecided: ["warn", "Undecided"],
} as const;

function claimsVerdict(claims: Claim[], source: Source): Verdict {
  if (claims.length === 0) {
    return plain(
      "plain",
      "Nothing to check",
      "The spec compiles, and makes no claim. Add a line such as `expect unique`.",
    );
  }
  const claimView = ({ claim, status, failure }: Claim): Child => {
    const [tone, word] = CLAIM_LOOKS[status];
    const heading = element(
      "p",
      {},
      element("span", { className: `badge ${tone}` }, word),
      " ",
      element("code", {}, claim),
    );
    return element("li", {}, heading, status !== "undecided" && failure && reportView(failure, source));
  };
  const body = [element("ul", { className: "claims" }, ...claims.map(claimView))];
  const having = (tone: string): number =>
    claims.filter(({ status }) => CLAIM_LOOKS[status][0] === tone).length;
  const all = counted(claims.length, "claim");
  if (having("bad") > 0) return { tone: "bad", title: `${having("bad")} of ${all} failed`, body };
  if (having("warn") > 0)
    return { tone: "warn", title: `Stopped: ${having("warn")} of ${all} undecided`, body };
  return { tone: "good", title: claims.length === 1 ? "The claim holds" : `All ${all} hold`, body };
}
