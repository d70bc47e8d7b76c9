import { expect, onTestFinished, test } from "vitest";
import { liveSource } from "#tests/bigquery/support.ts";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { referenceOf } from "#tests/support/fake-bigquery/warehouse.ts";
import { projectWith, runHelios, startPortal, tableResource } from "#tests/support/helios.ts";
import { writableFakeWith } from "#tests/write-back/support.ts";

const TABLES = ["orders", "stock", "odd name"];

/** A running portal in which each table has been described. */
async function scene(settings = { writeBack: true }) {
  const fake = await writableFakeWith(TABLES.map((name) => tableResource(`acme.shop.${name}`)));
  const cwd = projectWith({
    sources: [{ name: "warehouse", ...liveSource(fake, { jobLog: { enabled: false }, ...settings }) }],
  });
  const portal = await startPortal({ cwd });
  onTestFinished(() => portal.stop());
  const describe = (name, description) =>
    portal.api(`assets/${encodeURIComponent(name)}`, { method: "PATCH", body: { description } });
  for (const name of TABLES) await describe(name, `About <i>${name}</i>`);
  return {
    fake,
    portal,
    describe,
    helios: (...args) => runHelios(["write-back", ...args], { cwd }),
    stored: () => TABLES.map((name) => fake.warehouse.table(referenceOf(`acme.shop.${name}`)).description),
  };
}

test.skipIf(!hasBrowser)(
  "a steward previews, leaves one out, writes, and sees what was left alone",
  async () => {
    const { fake, portal, stored } = await scene();
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, visit, errors } = await openSession(browser, portal, { as: "steward" });
    await visit("write-back");
    await page.getByText("About <i>orders</i>").waitFor();
    await page.getByLabel("Write to acme.shop.stock").uncheck();
    fake.warehouse.change("acme.shop.orders", { description: "Theirs" });
    await page.getByRole("button", { name: "Write 2 descriptions" }).click();
    await page.getByText("1 description written, 1 not.").waitFor();

    expect(stored()).toEqual(["Theirs", undefined, "About <i>odd name</i>"]);
    expect(await page.getByRole("table", { name: "Writes" }).innerText()).toContain('now says "Theirs"');
    expect(errors).toEqual([]);
  },
);

test("the API and the command write only what their preview showed", async () => {
  const { portal, describe, helios, stored } = await scene();
  const [{ name, fingerprint }] = (await portal.api("write-back?name=orders")).body.items;
  const written = await portal.api("write-back", {
    method: "POST",
    body: { assets: [{ name, fingerprint }] },
  });
  expect(written.body.results).toMatchObject([{ outcome: "written" }]);

  const preview = await helios();
  expect(preview.stdout).toContain("+ About <i>stock</i>");
  const flags = /add: (.*)/.exec(preview.stdout)[1].split(" ");
  await describe("stock", "x".repeat(17_000));
  expect(await helios(...flags)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("nothing was written"),
  });
  expect(stored()).toEqual(["About <i>orders</i>", undefined, undefined]);

  expect(await helios("--apply")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("1 description written, 1 not"),
  });
  expect((await portal.api("write-back/writes")).body.items).toHaveLength(2);
});

test("without the setting, the command says how to switch it on", async () => {
  const { helios, stored } = await scene({});
  expect(await helios("--apply")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("writeBack: true"),
  });
  expect(stored()).toEqual([undefined, undefined, undefined]);
});
