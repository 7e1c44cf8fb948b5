// `node pages.js SITE REPEATS` prints, as JSON, the seconds until each kind of page is usable and until its search answers.
// SITE is a folder, or the single file of a sweep from inputs.py.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { launch, onePageOfEachKind } from "../tests/browser/chromium.js";

const [site, repeats] = [process.argv[2], Number(process.argv[3])];
const isSingle = fs.statSync(site).isFile();

function addresses() {
  if (isSingle) return ["index.html", "runs/variant-1.html", "changes/variant-1.html", "questions/q500.html", "map.html"];
  const size = (name) => (name.endsWith(".html") ? fs.statSync(path.join(site, name)).size : 0);
  const largest = fs.readdirSync(site, { recursive: true }).map((name) => [size(name), name]).reduce((a, b) => (b[0] > a[0] ? b : a));
  return [...onePageOfEachKind(site), largest[1]];
}

/** Opens a page in a new window, with nothing cached. */
async function timed(address) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  await page.goto(pathToFileURL(site).href + (isSingle ? "#" : "/") + address);
  if (isSingle) await page.waitForFunction(() => "reportHost" in window);
  // Two frames after the load event, the page is laid out and painted and its scripts have run.
  const usable = await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now())))));
  const times = { usable: usable / 1000 };
  const search = page.locator("[data-list] input[type=search], [data-controls] input");
  if (await search.first().isVisible()) {
    const start = performance.now();
    await search.first().fill("a");
    // A list on one page is filtered in place, and only its status changes. The last selector is for the binary of `--before`.
    const status = page.locator("[data-list]:has(.matches[hidden]) [role=status]", { hasText: /\d|No question/ });
    await status.or(page.locator(".matches a, [data-controls] [role=status]:not(:empty)")).first().waitFor();
    times.search = (performance.now() - start) / 1000;
  }
  await page.close();
  return times;
}

const browser = await launch();
const times = {};
for (const address of addresses()) {
  const rounds = [];
  for (let round = 0; round <= repeats; round++) rounds.push(await timed(address));
  // The first round warms the disk cache, and may still share the cores with the browser's own start.
  const median = (step) => rounds.slice(1).map((round) => round[step]).sort((a, b) => a - b)[Math.floor(repeats / 2)];
  times[address] = { usable: median("usable"), search: median("search") };
}
await browser.close();
console.log(JSON.stringify(times));
