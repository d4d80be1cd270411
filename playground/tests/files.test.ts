import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { visit } from "./visit.ts";

const PICK_ONE = "item a\noption pick[row.name] for row in staff { a }";
const STAFF = "name,hours\r\nZoë,1\r\nBo,2\r\nCy,3";

visit("a dropped file is read in any encoding, and survives a reload", async (user) => {
  await user.write(`let staff = load("data/staff.csv")\n${PICK_ONE}\ngiven pick["Zoë"]\nexpect solvable`);
  assert.equal(await user.ask("Solve"), "1 error");
  for (const encoding of ["utf8", "utf16le", "latin1"] as const) {
    const buffer = Buffer.from(STAFF, encoding);
    await user.drop(".cm-content", { name: "staff.csv", buffer });
    await user.sees("#files", `${buffer.length} B`);
    assert.equal(await user.ask("Check"), "The claim holds");
  }
  assert.match(await user.text("#result"), /read as Windows-1252/);
  await user.page.reload();
  await user.sees("#problems", "3 options");
  await user.button("Remove data/staff.csv").click();
  assert.equal(await user.ask("Solve"), "1 error");
});

visit("a file replaces the param of its name, or the one that it is picked for", async (user) => {
  await user.write(`param staff = [{"name": "Ann"}]\n${PICK_ONE}`);
  await user.param("staff").waitFor();
  await user.pick("Add data files…", { name: "staff.csv", buffer: Buffer.from(STAFF) });
  await user.sees("#files", "as staff");
  assert.equal(await user.ask("Count"), "3 solutions");
  await user.pick("Read staff from a file", {
    name: "other.json",
    buffer: Buffer.from('[{"name": "Di"},\n oops]'),
  });
  await user.sees("#problems", "other.json, line 2");
  await user.button("Remove other.json").click();
  assert.equal(await user.ask("Count"), "1 solution");
});

visit("a workbook is read", async (user) => {
  await user.write(`let staff = load("staff.xlsx")\n${PICK_ONE}`);
  await user.pick("Add data files…", {
    name: "staff.xlsx",
    buffer: readFileSync("../tests/fixtures/staff.xlsx"),
  });
  await user.sees("#files", "staff.xlsx");
  assert.equal(await user.ask("Count"), "2 solutions");
});

visit("a dropped spec opens beside the others, unless it is imported", async (user) => {
  const spec = 'import "sizes.cover"\nitem café\noption pick[k] for k in 1..n { café }\n';
  await user.drop("header", {
    name: "mine.cover",
    buffer: Buffer.from(`\uFEFF${spec.replaceAll("\n", "\r\n")}`, "utf16le"),
  });
  await user.sees(".cm-line", "café");
  await user.drop("header", { name: "sizes.cover", buffer: Buffer.from("let n = 4") });
  await user.sees("#files", "sizes.cover");
  assert.equal(await user.ask("Count"), "4 solutions");
  assert.deepEqual(await user.download("Save"), { name: "mine.cover", text: spec });
  await user.pick("Open", { name: "packed.cover", buffer: Buffer.from([0x50, 0x4b, 3, 4, 0, 0, 0xff, 0]) });
  await user.sees("#notice", "not a text file");
  assert.equal(await user.spec(), spec);
});

visit(
  "a file finds its param in a spec that is not compiled, whatever the case of its name",
  async (user) => {
    const spec = `param staff = [{"name": "Ann"}]\n${PICK_ONE}`;
    await user.write(spec);
    await user.page.goto(await user.share());
    await user.sees("#untrusted", "from a link");
    await user.drop("header", { name: "Staff.CSV", buffer: Buffer.from(STAFF) });
    await user.sees("#files", "as staff");
    await user.sees("#problems", "Not compiled yet");
    assert.equal(await user.ask("Count"), "3 solutions");
  },
);

visit("of several dropped specs, the one that imports the others opens", async (user) => {
  await user.drop(
    "header",
    { name: "rows.cover", buffer: Buffer.from("let first = 1") },
    { name: "mine.cover", buffer: Buffer.from(`import "rows.cover"\nparam staff = [first]\n${PICK_ONE}`) },
    { name: "staff.csv", buffer: Buffer.from(STAFF) },
  );
  await user.sees("#files", "as staff");
  assert.match(await user.page.title(), /^mine /);
  assert.equal(await user.ask("Count"), "3 solutions");
});

visit("a dropped file that nothing reads comes into view", async (user) => {
  await user.choose("ward-rota");
  await user.param("wishes").waitFor();
  await user.drop("header", { name: "nurses.csv", buffer: Buffer.from(STAFF) });
  await user.sees("#files", "read it with");
  const [list, below] = await Promise.all(
    ["#files", "#add-files"].map((id) => user.page.locator(id).boundingBox()),
  );
  assert.ok(list && below && list.y + list.height <= below.y);
});
