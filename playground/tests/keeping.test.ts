import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { User } from "./user.ts";
import { site, visit } from "./visit.ts";

const MINE = "param n = 2\nitem a # naïve 😀\noption pick[k] for k in 1..n { a }";

function linkTo(content: unknown): string {
  return `${site.url}#spec=${deflateSync(JSON.stringify(content)).toString("base64url")}`;
}

visit("edits survive a reload, another example, and a reset that is undone", async (user) => {
  await user.write(MINE);
  await user.param("n").fill("5");
  await user.page.reload();
  await user.sees("#problems", "5 options");
  await user.choose("queens");
  await user.choose("pentominoes (edited)");
  assert.equal(await user.spec(), MINE);
  await user.button("Reset").click();
  await user.sees(".cm-line", "twelve pentominoes");
  await user.button("Undo").click();
  await user.sees(".cm-line", "naïve");
  assert.equal(await user.ask("Count"), "5 solutions");
});

visit("two tabs on one spec do not overwrite each other", async (user) => {
  const other = new User(await user.page.context().newPage());
  await other.page.goto(site.url);
  await other.sees("#status", "Solution 1");
  await other.write(MINE);
  await user.sees(".cm-line", "naïve");
  assert.equal(await user.spec(), MINE);
  await user.sees("#stale", "changed");
});

visit("two tabs on one spec share its files, and its deletion", async (user) => {
  await user.button("New").click();
  await user.sees(".cm-line", "option left");
  await user.write('item a\noption pick[row.k] for row in load("k.csv") { a }');
  await user.drop("header", { name: "k.csv", buffer: Buffer.from("k\n1") });
  await user.sees("#problems", "1 option");
  assert.equal(await user.ask("Count"), "1 solution");
  const other = new User(await user.page.context().newPage());
  await other.page.goto(site.url);
  await other.sees("#files", "k.csv");
  await other.drop("header", { name: "k.csv", buffer: Buffer.from("k\n1\n2") });
  await user.sees("#stale", "changed");
  assert.equal(await user.ask("Count"), "2 solutions");
  await other.button("Delete").click();
  await user.sees("#notice", "deleted in another tab");
  await user.sees(".cm-line", "twelve pentominoes");
});

visit("a browser that stores nothing says so, and still works", async (user) => {
  await user.page.addInitScript(
    "Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })",
  );
  await user.page.reload();
  await user.sees("#status", "Solution 1");
  await user.write(MINE);
  await user.sees("#notice", "would not store");
  await user.choose("queens");
  await user.choose("pentominoes (edited)");
  assert.equal(await user.ask("Count"), "2 solutions");
});

visit("a link carries the spec and its params, and overwrites nothing", async (user) => {
  await user.write(MINE);
  await user.param("n").fill("7");
  const link = await user.share();
  await user.write("item later");
  await user.page.goto(link);
  await user.sees("#untrusted", "from a link");
  assert.equal(await user.spec(), MINE);
  assert.equal(await user.param("n").inputValue(), "7");
  assert.equal(await user.ask("Count"), "7 solutions");
  assert.equal(await user.page.locator("#untrusted").isVisible(), false);
  await user.choose("pentominoes (edited)");
  assert.equal(await user.spec(), "item later");
});

visit("a spec from a link does not run until asked, even after an edit and a reload", async (user) => {
  const reader = new User(await user.page.context().newPage());
  await reader.page.clock.install();
  const loaded: string[] = [];
  reader.page.on("request", (request) => loaded.push(request.url()));
  await reader.page.goto(linkTo({ name: "sent", text: "item a[oops]", params: {}, isTrusted: true }));
  await reader.sees("#untrusted", "from a link");
  await reader.editor.press("End");
  await reader.editor.press("Enter");
  await reader.page.clock.runFor(60_000);
  await reader.page.reload();
  await reader.sees("#untrusted", "from a link");
  await reader.page.clock.runFor(60_000);
  await reader.page.waitForLoadState("networkidle");
  assert.equal(await reader.spec(), "item a[oops]\n");
  assert.ok(!loaded.some((url) => url.endsWith(".wasm")), "the compiler is not even fetched");
  assert.equal(await reader.ask("Run it"), "1 error");
});

visit("markup in a link stays text everywhere", async (user) => {
  const markup = "</text><img id=injected src=x onerror=alert(1)>";
  const text = `param p = "" # ${markup}
item a[p]
option pick[k] for k in [p] { a[p] } draw k at (0, 0)
penalty 1 for v in [p] where pick[v]
expect never pick["${markup}"]`;
  await user.page.goto(
    linkTo({ name: markup, text, params: { p: { text: markup }, [markup]: { file: markup } } }),
  );
  await user.sees("#params", markup);
  assert.equal(await user.ask("Run it"), "Optimal solution 1");
  assert.ok((await user.text("[aria-label=Penalties]")).includes(markup));
  assert.doesNotMatch((await user.download("Download SVG")).text, /<img/);
  assert.equal(await user.page.locator("#injected").count(), 0);
  assert.equal(await user.ask("Check"), "1 of 1 claim failed");
  assert.ok((await user.text("#result")).includes(markup));
  assert.equal(await user.page.locator("#injected").count(), 0);
});

visit("a damaged link gets a message, and leaves the user's spec open", async (user) => {
  await user.write(MINE);
  const link = await user.share();
  const damaged = [
    link.slice(0, -3),
    `${site.url}#spec=%%%`,
    linkTo(null),
    linkTo({ name: "x", text: 7, params: {} }),
    linkTo({ name: "x", text: "#".repeat(1 << 24), params: {} }),
  ];
  for (const address of damaged) {
    await user.button("Close the message").click();
    await user.page.goto(address);
    await user.sees("#notice", "damaged");
    assert.equal(await user.spec(), MINE);
  }
});

visit("the page's policy names no other origin", async (user) => {
  const policy = await user.page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  const sources = new Set(policy?.split(";").flatMap((directive) => directive.trim().split(" ").slice(1)));
  assert.match(policy ?? "", /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
  assert.deepEqual(
    [...sources].filter((source) => !source.startsWith("'")),
    ["blob:", "data:"],
  );
});
