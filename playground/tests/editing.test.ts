import assert from "node:assert/strict";
import { visit } from "./visit.ts";

visit("a mistake is underlined in its place, whatever stands before it", async (user) => {
  for (const [number, before] of [
    "plain",
    "東京 😀😀",
    "cafe\u0301 e\u0301\t",
    "\u1112\u1161\u11AB",
  ].entries()) {
    await user.write(`# ${before}\nitem a["${before}", missing${number}]`);
    await user.sees("#problems", `missing${number}`);
    assert.equal(await user.text(".cm-lintRange-error"), `missing${number}`);
  }
  await user.page.locator("#problems button").click();
  assert.equal(await user.page.evaluate(() => getSelection()?.toString()), "missing3");
  assert.equal(await user.ask("Solve"), "1 error");
  assert.equal(await user.text("#result mark"), "missing3");
  await user.write("item a\noption { a }");
  await user.sees("#problems", "Compiles: 1 item, 1 option");
  assert.equal(await user.page.locator(".cm-lintRange").count(), 0);
});

visit("words have the colours of their parts", async (user) => {
  await user.write('let cost = """\n# a\n""" # b\nitem cell[1] at most 2');
  const coloured = (kind: string): Promise<string[]> => user.page.locator(`.token-${kind}`).allTextContents();
  assert.deepEqual(await coloured("statement"), ["let", "item"]);
  assert.deepEqual(await coloured("keyword"), ["at most"]);
  assert.deepEqual(await coloured("string"), ['"""', "# a", '"""']);
  assert.deepEqual(await coloured("comment"), ["# b"]);
});

visit("a slow compile holds up neither the next edit nor Stop", async (user) => {
  await user.write("item a[sum(x * y % 7 for x in 1..10000, y in 1..10000)]");
  await user.sees("#problems", /Compiling|Too slow/);
  await user.button("Solve").click();
  assert.equal(await user.ask("Stop"), "Stopped");
  await user.write("item a[oops]");
  await user.sees("#problems", "oops");
});

visit("params follow the spec, and a bad value gets its error", async (user) => {
  await user.write(
    'param who = "Ann" # Who works.\nparam n = 2\nitem a\noption pick[who, k] for k in 1..n { a }',
  );
  assert.equal(await user.param("who").inputValue(), "Ann");
  await user.sees("#params", "Who works.");
  await user.param("who").fill('Bo "B" Lee');
  await user.ask("Solve");
  assert.match(await user.text("#result"), /Bo .*B.* Lee/);
  await user.param("n").fill("3 +");
  assert.equal(await user.ask("Count"), "1 error");
  await user.write("item a\noption { a }");
  assert.equal(await user.ask("Count"), "1 solution");
});

visit("Format lays the spec out, can be undone, and leaves a broken one alone", async (user) => {
  await user.write("item   a,b\noption{a,b}");
  await user.button("Format").click();
  await user.sees(".cm-line", "option { a, b }");
  assert.equal(await user.spec(), "item a, b\noption { a, b }\n");
  await user.editor.press("ControlOrMeta+z");
  assert.equal(await user.spec(), "item   a,b\noption{a,b}");
  await user.write("item   a[");
  await user.button("Format").click();
  await user.sees("#notice", "cannot be formatted");
  assert.equal(await user.spec(), "item   a[");
});

visit("Tab goes through the editor to every question, and each has a key", async (user) => {
  await user.choose("queens");
  await user.param("n").waitFor();
  await user.editor.focus();
  const reached = [];
  for (let presses = 0; presses < 12; presses++) {
    await user.page.keyboard.press("Tab");
    reached.push(await user.page.evaluate(() => document.activeElement?.id));
  }
  assert.match(reached.join(" "), /param-0 .*add-files solve next count check explain stop/);
  const before = await user.spec();
  const answers = {
    "Alt+Enter": "92 solutions",
    "Alt+Shift+Enter": "All 3 claims hold",
    "Control+Alt+Enter": "There is a solution",
    "Control+Enter": "Solution 1",
  };
  for (const [keys, answer] of Object.entries(answers)) {
    await user.editor.press(keys);
    assert.equal(await user.answer(), answer);
  }
  assert.equal(await user.spec(), before);
});

visit(
  "it fits a small phone, and a question brings its answer into view",
  async (user) => {
    await user.choose("ward-rota");
    await user.param("staff").waitFor();
    await user.ask("Solve");
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 320);
    for (const selector of ["#status", "#solve", "#stop"]) {
      const box = await user.page.locator(selector).boundingBox();
      assert.ok(box && box.y >= 0 && box.y + box.height <= 640 && box.x + box.width <= 320, selector);
    }
  },
  { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true },
);
