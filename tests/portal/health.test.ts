import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { iso, runEvent } from "#tests/health/support.ts";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import {
  ADMIN_TOKEN,
  projectWithExport,
  startPortal,
  tableResource,
  waitFor,
} from "#tests/support/helios.ts";

let portal;

async function postBytes(path, body, headers = {}) {
  const response = await fetch(`${portal.url}api/v1/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${ADMIN_TOKEN}`, ...headers },
    body,
  });
  return { status: response.status, ...(await response.json()) };
}
const postGzipped = (path, bytes) => postBytes(path, bytes, { "content-encoding": "gzip" });

beforeAll(async () => {
  const tables = ["raw", "clean", "report"].map((name) => tableResource(`p.d.${name}`));
  portal = await startPortal({ cwd: projectWithExport({ tables }) });
});
afterAll(() => portal?.stop());

test("bad bodies are refused with their cause, and store nothing", async () => {
  const event = JSON.stringify(runEvent("START"));
  expect(await postGzipped("lineage", gzipSync(event.padEnd(17 * 2 ** 20)))).toMatchObject({
    status: 413,
    detail: expect.stringContaining("16 MiB"),
  });
  expect((await postGzipped("lineage", gzipSync(event).subarray(0, 40))).status).toBe(400);
  expect((await postBytes("lineage", event.slice(0, 40))).status).toBe(400);
  expect(await postBytes("lineage", "")).toMatchObject({ status: 400, detail: "eventTime is required." });
  expect((await postBytes("lineage/batch", event)).detail).toBe("The input must be a list.");
  expect((await postBytes("great-expectations", event)).detail).toMatch(/not a Great Expectations/);
  expect((await portal.api("pipelines")).body.total).toBe(0);
});

describe("after a batch of events and an uploaded validation", () => {
  beforeAll(async () => {
    const at = Date.now();
    const events = [
      runEvent("FAIL", { at, job: "<b>load</b>", outputs: ["raw"] }),
      runEvent("COMPLETE", { at, run: "2", job: "tidy", inputs: ["raw"], outputs: ["clean"] }),
      runEvent("COMPLETE", { at, run: "3", job: "sum", inputs: ["clean"], outputs: ["report"] }),
      {},
    ];
    expect(await postGzipped("lineage/batch", gzipSync(JSON.stringify(events)))).toMatchObject({
      status: "partial_success",
      summary: { received: 4, successful: 3 },
      failed_events: [{ index: 3 }],
    });
    const results = [
      { success: false, expectation_config: { type: "unique" }, result: { unexpected_count: 3 } },
    ];
    const body = { meta: { validation_time: iso(at) }, results };
    await portal.api("great-expectations?table=p.d.raw", { method: "POST", body });
    await waitFor(async () => (await portal.api("health")).body.openAlerts === 2, "both alerts", 60_000);
  });

  test.skipIf(!hasBrowser)("the landing page leads to the alerts, and what is downstream warns", async () => {
    const browser = await launchBrowser();
    try {
      const { page, visit, errors } = await openSession(browser, portal);
      await visit("");
      await page.getByRole("link", { name: "2 open alerts" }).click();
      await page.getByRole("list", { name: "Signals" }).getByRole("link", { name: "Pipeline runs" }).click();
      await page.getByRole("heading", { name: "Pipeline runs: 1 open alert" }).waitFor();
      expect(await page.getByRole("list", { name: "Alerts" }).innerText()).toContain("<b>load</b>");

      await page.getByRole("link", { name: "Writing d.raw fails" }).click();
      expect(await page.getByRole("table", { name: "Tests" }).innerText()).toContain("3 rows at fault");

      await visit("assets/p.d.report/lineage");
      await page.getByText("Something upstream is failing, so this may be affected").waitFor();
      await page
        .getByRole("group", { name: "p.d.clean" })
        .getByRole("img", { name: "Something upstream" })
        .waitFor();
      expect(errors).toEqual([]);
    } finally {
      await browser.close();
    }
  });
});
