// Times the built page beside `coverc` from PATH, on one thread, and prints the download's size.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { openSite, type Site } from "../tests/browser.ts";
import { User } from "../tests/user.ts";

interface Case {
  question: "Count" | "Solve";
  spec: string;
  params: Record<string, string>;
}

const CASES: Case[] = [
  { question: "Count", spec: "queens", params: { n: "16" } },
  { question: "Count", spec: "dominoes", params: { n: "20" } },
  { question: "Count", spec: "pentominoes", params: {} },
  { question: "Solve", spec: "domination", params: { n: "13" } },
];
const RUNS = 3;

interface Timing {
  seconds: number;
  /** The count, or the least cost. */
  answer: string;
}

function command(...args: string[]): { seconds: number; output: string } {
  // The second of the two lines of `times` is the CPU time of the shell's children.
  const lines = execFileSync("sh", ["-c", 'coverc "$@" && times', "sh", ...args], { encoding: "utf8" })
    .trim()
    .split("\n");
  const times = [...(lines.at(-1) ?? "").matchAll(/(\d+)m([\d.]+)s/g)];
  const seconds = sum(times.map(([, minutes, seconds]) => Number(minutes) * 60 + Number(seconds)));
  return { seconds, output: lines.slice(0, -2).join("\n") };
}

/** Starting the command is not counted, as loading the page is not. */
function native({ question, spec, params }: Case): Timing {
  const flags = Object.entries(params).map(([name, value]) => `-D${name}=${value}`);
  const { seconds, output } = command(
    question.toLowerCase(),
    `../specs/${spec}.cover`,
    "--threads=1",
    "--format=json",
    ...flags,
  );
  const { count, cost } = JSON.parse(output) as { count?: string; cost?: number };
  return { seconds: seconds - command("--version").seconds, answer: String(count ?? cost) };
}

/** A first visit. The time is all that the page's process spends, on any thread, after the click. */
async function inBrowser({ url, browser }: Site, { question, spec, params }: Case): Promise<Timing> {
  const session = await browser.newBrowserCDPSession();
  const cpuTimes = async (): Promise<Map<number, number>> => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return new Map(
      processInfo.filter(({ type }) => type === "renderer").map(({ id, cpuTime }) => [id, cpuTime]),
    );
  };
  const user = new User(await browser.newPage({ reducedMotion: "reduce" }));
  user.page.setDefaultTimeout(600_000);
  await user.page.goto(url);
  await user.choose(spec);
  await user.answer();
  for (const [name, value] of Object.entries(params)) await user.param(name).fill(value);
  // Lets the compile for diagnostics end.
  await user.page.waitForTimeout(2000);
  const before = await cpuTimes();
  await user.ask(question);
  const seconds = sum([...(await cpuTimes())].map(([id, time]) => time - (before.get(id) ?? time)));
  const answer = (await user.text(question === "Count" ? ".count" : ".goals dd")).replaceAll(",", "");
  await user.page.close();
  return { seconds, answer };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function median(timings: Timing[]): number {
  return timings.map(({ seconds }) => seconds).sort((one, other) => one - other)[timings.length >> 1] ?? NaN;
}

function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

async function printSpeeds(site: Site): Promise<void> {
  console.log(`Chromium ${site.browser.version()}`);
  row("Question", "Native", "Page", "Ratio");
  for (const work of CASES) {
    const [natively, page]: [Timing[], Timing[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      natively.push(native(work));
      page.push(await inBrowser(site, work));
    }
    const answers = new Set([...natively, ...page].map(({ answer }) => answer));
    if (answers.size > 1) throw new Error(`the answers for ${work.spec} differ: ${[...answers].join(", ")}`);
    const ratio = median(page) / median(natively);
    const name = [
      `${work.question} ${work.spec}`,
      ...Object.entries(work.params).map((pair) => pair.join(" = ")),
    ];
    row(
      name.join(", "),
      `${median(natively).toFixed(2)} s`,
      `${median(page).toFixed(2)} s`,
      ratio.toFixed(1),
    );
  }
}

function printSizes(): void {
  const paths = ["dist/index.html", ...readdirSync("dist/assets").map((name) => `dist/assets/${name}`)];
  const packers = [
    (bytes: Buffer) => bytes,
    (bytes: Buffer) => gzipSync(bytes, { level: 9 }),
    (bytes: Buffer) => brotliCompressSync(bytes),
  ];
  row("Part", "Raw", "gzip", "Brotli");
  for (const isModule of [false, true]) {
    const files = paths
      .filter((path) => (extname(path) === ".wasm") === isModule)
      .map((path) => readFileSync(path));
    const sizes = packers.map(
      (pack) => `${(sum(files.map((file) => pack(file).length)) / 1e6).toFixed(2)} MB`,
    );
    row(isModule ? "The compiler and solver" : "The page, its editor and the examples", ...sizes);
  }
}

const site = await openSite();
await printSpeeds(site).finally(site.close);
printSizes();
