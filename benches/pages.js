// `node pages.js SITE` prints, as JSON, the seconds until each kind of page is usable and until its search answers.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { launch, onePageOfEachKind } from "../tests/browser/chromium.js";

const site = process.argv[2];
const browser = await launch();
const times = {};
const size = (name) => (name.endsWith(".html") ? fs.statSync(path.join(site, name)).size : 0);
const largest = fs.readdirSync(site, { recursive: true }).reduce((most, name) => (size(name) > size(most) ? name : most));
for (const address of [...onePageOfEachKind(site), largest]) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  await page.goto(pathToFileURL(path.join(site, address)).href);
  // Two frames after the load event, the page is laid out and painted and its scripts have run.
  const usable = await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now())))));
  times[address] = { usable: usable / 1000 };
  if (fs.existsSync(path.join(site, address.replace(".html", "--search.js")))) {
    const start = performance.now();
    await page.locator("[data-controls] input").fill("a");
    await page.locator(".matches a").first().waitFor();
    times[address].search = (performance.now() - start) / 1000;
  }
  await page.close();
}
await browser.close();
console.log(JSON.stringify(times));
