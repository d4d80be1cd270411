import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { visit } from "./visit.ts";

/** A weighted set cover whose first covers come quickly, and whose proof does not. */
const HARD_COVER = `mode repeat
item row[1..600]
option pick[k] for k in 1..3000 {
  row[unique((k * k * j + 31 * k + j * j * j * 17 + k // 7 * j) % 601 % 600 + 1 for j in 1..14)]
} cost 20 + k * k % 7`;

visit("counts equal the published ones", async (user) => {
  assert.equal(await user.ask("Count"), "9,356 solutions");
  await user.choose("queens");
  await user.param("n").fill("10");
  assert.equal(await user.ask("Count"), "724 solutions");
  await user.button("Reset n").click();
  assert.equal(await user.ask("Count"), "92 solutions");
  await user.choose("dominoes");
  await user.param("n").fill("12");
  assert.equal(await user.ask("Count"), "53,060,477,521,960,000 solutions");
});

visit("every bundled spec is in the menu, and its claims hold", async (user) => {
  const names = readdirSync("../specs").map((file) => file.replace(".cover", ""));
  assert.deepEqual((await user.page.locator("#specs option").allTextContents()).sort(), names.sort());
  for (const name of names) {
    await user.choose(name);
    assert.match(await user.ask("Check"), /^(The claim holds|All \d+ claims hold)$/, name);
  }
});

visit("Next gives each solution once, and then says how many there are", async (user) => {
  await user.choose("queens");
  const pictures = new Set<string | null>();
  for (let number = 1; number <= 92; number++) {
    assert.match(await user.answer(), new RegExp(`^Solution ${number}\\b`));
    pictures.add(await user.page.locator(".picture img").getAttribute("src"));
    await user.page.keyboard.press("Control+Shift+Enter");
  }
  assert.equal(pictures.size, 92);
  assert.equal(await user.answer(), "Solution 92 of 92");
  assert.equal(await user.button("Next solution").isDisabled(), true);
  assert.equal(await user.ask("Previous solution"), "Solution 91 of 92");
  await user.choose("sudoku");
  await user.answer();
  assert.equal(await user.ask("Next solution"), "The only solution");
});

visit("an optimum shows its goals, its picture and its penalties", async (user) => {
  await user.choose("ward-rota");
  assert.equal(await user.answer(), "Optimal solution 1");
  assert.deepEqual(await user.page.locator(".goals dd").allTextContents(), ["3", "2", "2"]);
  assert.match(await user.text("[aria-label=Penalties]"), /penalty 3 for wish[^]*Bo/);
  await user.page.waitForFunction(
    () => document.querySelector<HTMLImageElement>(".picture img")?.naturalWidth,
  );
});

visit("a spec with no solution gets its reason, and a false claim its evidence", async (user) => {
  await user.write("item monday, friday\noption work { monday }\nexpect solvable\nexpect unsolvable");
  for (const question of ["Solve", "Explain"]) {
    assert.equal(await user.ask(question), "No solution");
    assert.match(await user.text("#result"), /no option covers friday/);
  }
  assert.equal(await user.ask("Count"), "0 solutions");
  assert.equal(await user.ask("Check"), "1 of 2 claims failed");
  await user.write("item a\noption { a }");
  await user.sees("#stale", "changed");
  assert.equal(await user.ask("Explain"), "There is a solution");
  assert.equal(await user.ask("Check"), "Nothing to check");
});

visit("a solution downloads as SVG and as CSV", async (user) => {
  await user.write('item a\noption pick[k] for k in ["é"] { a } draw k at (0, 0)');
  await user.ask("Solve");
  const [svg, csv] = [await user.download("Download SVG"), await user.download("Download CSV")];
  assert.deepEqual([svg.name, csv.name], ["pentominoes.svg", "pentominoes.csv"]);
  assert.match(svg.text, /^<svg[^]*>é</);
  assert.equal(csv.text, '\uFEFFoption,k,cost\n"pick[""é""]",é,1\n');
});

visit("a stopped count or check gives no answer, and the page goes on", async (user) => {
  await user.choose("queens");
  // A true count, since a false one could be refuted before the check is stopped.
  const queens = readFileSync("../specs/queens.cover", "utf8");
  await user.write(queens.replace("solutions == 92", "solutions == 39029188884"));
  await user.param("n").fill("20");
  await user.button("Count").click();
  await user.sees("#detail", /nodes/);
  await user.page.locator("#result").waitFor({ state: "hidden" });
  assert.equal(await user.ask("Stop"), "Stopped");
  await user.button("Check").click();
  await user.sees("#status", "Checking");
  await user.page.keyboard.press("Escape");
  assert.match(await user.answer(), /^Stopped/);
  await user.param("n").fill("6");
  assert.equal(await user.ask("Count"), "4 solutions");
});

visit("Stop keeps the best cover so far, and does not call it optimal", async (user) => {
  await user.write(HARD_COVER);
  await user.button("Solve").click();
  await user.sees("#detail", /best so far \d+/);
  assert.equal(await user.ask("Stop"), "Stopped: the best so far, not proved optimal");
  assert.match(await user.text("#result"), /pick\[\d+\]/);
  assert.equal(await user.button("Next solution").isDisabled(), true);
});

visit("Stop also works in a browser that cannot suspend WebAssembly", async (user) => {
  for (const worker of user.page.workers()) {
    await worker.evaluate("WebAssembly.Suspending = WebAssembly.promising = undefined");
  }
  await user.write(HARD_COVER);
  await user.button("Solve").click();
  await user.sees("#detail", /best so far \d+/);
  assert.equal(await user.ask("Stop"), "Stopped");
  assert.match(await user.text("#result"), /The best so far was \d+/);
});

visit("a solver that traps gets a message, and a new worker takes over", async (user) => {
  for (const worker of user.page.workers()) {
    await worker.evaluate(
      "void (WebAssembly.instantiate = () => { throw new WebAssembly.RuntimeError('unreachable') })",
    );
  }
  assert.equal(await user.ask("Solve"), "No answer");
  assert.match(await user.text("#result"), /ran out of memory/);
  assert.equal(await user.ask("Solve"), "Solution 1");
});

visit("a solver that does not load gets a message, and is fetched again", async (user) => {
  await user.page.route("**/*.wasm", (route) => route.fulfill({ body: "not a module" }));
  await user.page.reload();
  await user.sees("#result", "could not be loaded");
  await user.page.unrouteAll();
  assert.equal(await user.ask("Solve"), "Solution 1");
});
