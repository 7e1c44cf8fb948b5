// Filters, search, sorting and the links from claims to chunks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, render } from "./harness.js";

const markup = "<img src=x onerror=alert(1)></script>";

/** Every tenth answer has an unbacked claim. */
function run(questions, score = 1) {
  const result = (_, i) => ({
    id: `q${i}`,
    question: `Question ${i}? ${i === questions - 1 ? markup : ""}`,
    answer: i === questions - 1 ? "Ask the Café Brûlé." : "Ask the harbour.",
    retrieved: [{ source: `doc${i}`, text: `${"Filler words. ".repeat(60)}The harbour opens at noon.` }],
    metrics: { correct: score, faithfulness: { score: i % 10 ? 1 : 0, claims: [{ claim: "It opens at noon.", supported: i % 10 > 0, source: 1 }] } },
  });
  return { results: Array.from({ length: questions }, result) };
}

const short = render({ "a.json": run(20, 0.7), "b.json": run(20, 1), "c.json": run(20, 0.6), "d.json": run(20, 0.8) }, ["--no-map"]);
const long = render({ "a.json": run(130) }, ["--no-map"]);

test("filters and search narrow a short run in place, from the keyboard", async (t) => {
  const page = await open(t, short, "runs/a.html");
  const shown = page.locator("article:visible");
  assert.equal(await shown.count(), 20);
  await page.getByRole("button", { name: "Unbacked claims 2" }).press("Enter");
  assert.equal(await shown.count(), 2);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Space");
  await page.getByRole("searchbox").fill("cafe BRULE");
  assert.deepEqual(await shown.evaluateAll((cards) => cards.map((card) => card.id)), ["q-q19"]);
  assert.equal(await page.getByRole("status").textContent(), "1 match");
});

test("search and filters cover every page of a long run", async (t) => {
  const page = await open(t, long, "runs/a--2.html");
  await page.getByRole("button", { name: "Unbacked claims 13" }).click();
  await page.getByText("13 matches").waitFor();
  await page.getByRole("button", { name: "All 130" }).click();
  await page.getByRole("searchbox").fill("brûlé");
  await page.getByText("1 match", { exact: true }).waitFor();
  await page.locator(".matches").getByRole("link", { name: markup }).click();
  await page.waitForURL(/a--3\.html#q-q129$/);
  assert.ok(await page.locator("article:target").isVisible());
});

test("a match on the same page is revealed when it is chosen", async (t) => {
  const page = await open(t, long, "runs/a--3.html");
  await page.getByRole("searchbox").fill("brûlé");
  await page.locator(".matches a").click();
  assert.ok(await page.locator("#q-q129").isVisible());
});

test("a claim's link unfolds the chunk that backs it", async (t) => {
  const page = await open(t, short, "runs/a.html");
  const isCut = () => page.locator("#q-q1--c1 p").evaluate((text) => text.scrollHeight > text.clientHeight);
  assert.equal(await isCut(), true);
  await page.locator("#q-q1").getByRole("link", { name: "[1]" }).click();
  assert.equal(await isCut(), false);
  assert.deepEqual(await page.locator("#q-q1--c1 mark").allTextContents(), ["opens", "noon"]);
});

test("a table sorts by a column, both ways", async (t) => {
  const page = await open(t, short, "runs.html");
  const order = async () => (await page.locator("tbody th a").allTextContents()).join("");
  await page.getByRole("button", { name: "Sort by Correct" }).click();
  assert.equal(await order(), "bdac");
  await page.getByRole("button", { name: "Sort by Correct" }).click();
  assert.equal(await order(), "cadb");
});

test("a dot of the scatter leads to its question", async (t) => {
  const page = await open(t, short, "changes/b.html");
  await page.locator(".plot a circle").first().click();
  await page.waitForURL(/questions\/q\d+\.html$/);
  assert.match(await page.locator("h1").textContent(), /^Question \d+\?/);
});
