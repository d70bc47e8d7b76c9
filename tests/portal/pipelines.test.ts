import { afterAll, beforeAll, expect, test } from "vitest";
import { DAY } from "#catalog/util/time.ts";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { projectWithExport, startPortal, tableResource } from "#tests/support/helios.ts";
import { covering, select } from "#tests/usage/support.ts";

const MARTS = ["a", "b", "c", "d"].map((name) => `mart.${name}`);
const daysAgo = (days) => new Date(Date.now() - days * DAY).toISOString();
const build = (dag, from, into, days, columns = {}) =>
  select(from, { into, labels: { "airflow-dag": dag }, creation_time: daysAgo(days), ...columns });

let portal;

beforeAll(async () => {
  const tables = ["shop.orders", "hr.pay", ...MARTS].map((name) => tableResource(`acme.${name}`));
  const jobs = [
    ...MARTS.map((mart) => build("nightly", "shop.orders", mart, 2, { total_bytes_billed: 2 ** 40 })),
    build("nightly", "shop.orders", "mart.d", 1, { error_result: { reason: "invalidQuery" } }),
    build("payroll", "hr.pay", "mart.a", 1),
  ];
  const access = { restricted: [{ datasets: ["hr"] }] };
  const coverage = covering(daysAgo(9), daysAgo(0));
  portal = await startPortal({ cwd: projectWithExport({ tables, jobs, coverage }, { access }) });
});
afterAll(() => portal?.stop());

test("the API lists the log's pipelines, and refuses an id that is no number", async () => {
  const { items } = (await portal.api("pipelines")).body;
  expect(items.map(({ name, tool }) => `${name} ${tool}`)).toEqual(["nightly job-log", "payroll job-log"]);
  expect((await portal.api(`pipelines?id=${items[0].id}`)).body.items[0].outputs.items).toHaveLength(4);
  expect((await portal.api("pipelines?id=nightly")).status).toBe(400);
});

test.skipIf(!hasBrowser)(
  "a DAG shows its cost, failures and tables, unless it touches hidden data",
  async () => {
    const browser = await launchBrowser();
    try {
      const { page, visit, errors } = await openSession(browser, portal, { as: "viewer" });
      await visit("health/pipelines");
      const listed = await page.getByRole("table", { name: "Jobs" }).innerText();
      expect(listed).toMatch(/nightly.*Last write failed for 1 table.*\$25\.00.*5 logged jobs, 1 failed/s);
      expect(await page.content()).not.toContain("payroll");
      expect(await screenFaults(page)).toEqual([]);

      await page.getByRole("link", { name: "and 1 more" }).click();
      await page.getByRole("heading", { name: "nightly" }).waitFor();
      expect(await page.getByRole("link", { name: "mart.d" }).count()).toBe(2);
      expect(await screenFaults(page)).toEqual([]);

      const [hidden] = (await portal.api("pipelines?filter=payroll")).body.items;
      await visit(`health/pipelines?id=${hidden.id}`);
      await page.getByText("There is no such pipeline").waitFor();
      expect(errors).toEqual([]);
    } finally {
      await browser.close();
    }
  },
);
