import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { installDbt } from "#tests/support/declaring-tools.ts";
import {
  projectWithExport,
  startPortal,
  tableResource,
  waitFor,
  writeExport,
} from "#tests/support/helios.ts";
import { startWebhook } from "#tests/support/receivers.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { startPostgres } from "#tests/support/upstream-servers.ts";

const dbtBin = installDbt();
const DESTINATION = "acme.staging.stg_shop__orders";
const DESCRIPTION = "In cents, {{ not_jinja() }} {% raw %}";

const field = (name, type) => ({ name, type });
const others = [tableResource("acme.staging.stg_customers")];
const arrived = (numRows) => [
  ...others,
  tableResource(
    DESTINATION,
    [field("order_id", "STRING"), field("total", "NUMERIC"), field("placed_at", "TIMESTAMP")],
    {
      numRows,
      lastModifiedTime: String(Date.now()),
    },
  ),
  tableResource("acme.marts.revenue", [field("amount", "NUMERIC")], {
    view: { query: `select sum(total) as amount from ${DESTINATION}` },
  }),
];

describe.skipIf(!hasBrowser || !dbtBin)("a PostgreSQL table, from the wizard to its retirement", () => {
  let postgres, webhook, cwd, portal, browser, session, page;

  beforeAll(async () => {
    [postgres, webhook, browser] = await Promise.all([startPostgres(), startWebhook(), launchBrowser()]);
    await postgres.sql(`
      create table orders (id bigint primary key, "Customer Email" text, total_cents integer not null, "placedAt" timestamptz);
      comment on column orders.total_cents is '${DESCRIPTION}';
      insert into orders select n, 'someone@example.com', 100, now() from generate_series(1, 50) n`);
    cwd = projectWithExport(
      { tables: others },
      { onboarding: { webhook: { url: webhook.url } }, health: { digestMinutes: 0 } },
    );
    portal = await startPortal({ cwd, env: { HELIOS_SOURCE_SHOP: postgres.settings.password } });
    session = await openSession(browser, portal, { admin: true });
    page = session.page;
  }, 600_000);

  afterAll(() => Promise.all([portal?.stop(), browser?.close(), webhook?.close(), postgres?.stop()]));

  async function crawl(source) {
    await portal.api("crawls", { method: "POST", body: { source } });
    await portal.crawled();
  }
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const navigation = () => page.getByRole("navigation", { name: "Main" });
  const expectAccessible = async () => expect(await screenFaults(page)).toEqual([]);

  test("onboarding joins the navigation with the first upstream source", async () => {
    await session.visit("");
    expect(await navigation().innerText()).not.toContain("Onboarding");
    const { type, ...settings } = postgres.settings;
    const body = { name: "shop", type, settings: { ...settings, password: "HELIOS_SOURCE_SHOP" } };
    expect((await portal.api("sources", { method: "POST", body })).status).toBe(201);
    await portal.crawled();
    await session.visit("");
    await navigation().getByRole("link", { name: "Onboarding" }).click();
  });

  test("an engineer picks it, shapes its columns and submits", async () => {
    await page.getByRole("link", { name: "Onboard a table or event" }).click();
    await page.getByRole("link", { name: "Onboard shop.public.orders" }).waitFor();
    await page.getByRole("link", { name: "Onboard shop.public.orders" }).click();
    await page.getByRole("cell", { name: "timestamp with time zone" }).waitFor();
    expect(await page.getByLabel("Destination").inputValue()).toBe(DESTINATION);
    await page.getByLabel("Owner").fill("ana@example.com");
    await page.getByLabel("Raw table").fill("orders");
    await press("Next");
    await press("Use it as typed");
    await page.getByRole("alert").getByText("must be named as project.dataset.table").waitFor();
    await expectAccessible();
    await page.getByLabel("Raw table").fill("acme.raw_shop.orders");
    await press("Next");

    await page.getByLabel("Name of id").fill("placed_at");
    await page.getByText("Another column is named placed_at already.").waitFor();
    expect(await page.getByRole("button", { name: "Next" }).isDisabled()).toBe(true);
    await page.getByLabel("Take Customer Email").uncheck();
    await page.getByLabel("Reformat of total_cents").selectOption("Cents to units");
    await expectAccessible();
    await page.getByLabel("Name of id").fill("order_id");
    await page.getByLabel("Type of id").selectOption("STRING");
    await page.getByLabel("Name of total_cents").fill("total");
    await press("Next");

    await page.getByLabel("Compare row counts").check();
    await page.getByLabel("Compare the newest").selectOption("placed_at");
    await press("Submit");
    await page.getByText("It was told that this was created").waitFor();
    expect(webhook.posts[0].body.definition).toMatchObject({
      owner: "ana@example.com",
      source: { name: "shop.public.orders", fields: ["id", "total_cents", "placedAt"] },
      destination: { name: DESTINATION },
    });
    const lineage = await portal.api(`assets/${DESTINATION}/lineage?direction=up&column=total`);
    expect(lineage.body.edges).toMatchObject([{ from: "shop.public.orders", fromColumn: "total_cents" }]);
  });

  test("real dbt parses the model on the page", async () => {
    const project = scratchFolder();
    for (const file of ["dbt_project.yml", "profiles.yml"])
      cpSync(join(import.meta.dirname, "fixtures/dbt-shop", file), join(project, file));
    const [sql, yaml] = await page.locator("pre").allInnerTexts();
    mkdirSync(join(project, "models"));
    writeFileSync(join(project, "models/stg_shop__orders.sql"), sql);
    writeFileSync(join(project, "models/stg_shop__orders.yml"), yaml);
    const env = { ...process.env, DO_NOT_TRACK: "1" };
    await promisify(execFile)(join(dbtBin, "dbt"), ["parse", "--warn-error"], { cwd: project, env });

    const nodes = Object.values(
      JSON.parse(readFileSync(join(project, "target/manifest.json"), "utf8")).nodes,
    );
    expect(nodes.find(({ name }) => name === "stg_shop__orders")).toMatchObject({
      database: "acme",
      sources: [["raw_shop", "orders"]],
      config: { meta: { owner: "ana@example.com" } },
      columns: { order_id: { data_type: "string" }, total: { description: DESCRIPTION } },
    });
    expect(nodes.map(({ name }) => name)).toContain("not_null_stg_shop__orders_total");
  });

  test("a warehouse that lacks rows shows in the health centre until it catches up", async () => {
    writeExport(join(cwd, "export"), { tables: arrived("40") });
    await crawl("warehouse");
    await session.visit("health?signal=upstream");
    await page.getByText("The rows number 50 in the source and 40 in the warehouse").waitFor();
    writeExport(join(cwd, "export"), { tables: arrived("50") });
    await crawl("warehouse");
    expect((await portal.api("definitions/1")).body).toMatchObject({ state: "flowing", gaps: [] });
  });

  test("a proposal to drop a column is refused", async () => {
    await session.visit("onboarding/1/edit");
    await page.getByLabel("Take total_cents").uncheck();
    await press("Next");
    await page.getByRole("alert").getByText("total is removed.").waitFor();
    expect(await page.getByRole("table", { name: "Affected assets" }).innerText()).toMatch(
      /revenue\s+amount/,
    );
    expect(await page.getByRole("button", { name: "Submit version 2" }).isDisabled()).toBe(true);
    await expectAccessible();
    page.once("dialog", (dialog) => dialog.accept());
    await navigation().getByRole("link", { name: "Onboarding" }).click();
    await page.getByRole("table", { name: "Definitions" }).waitFor();
  });

  test("dropping it in PostgreSQL shows the alert, the incompatibility and the affected assets", async () => {
    await postgres.sql("alter table orders drop column total_cents");
    await crawl("shop");
    await session.visit("health");
    await page.getByRole("link", { name: "An incompatible change to shop.public.orders" }).click();
    await page.getByRole("alert").getByText("total_cents is gone from the source.").waitFor();
    expect(await page.getByRole("table", { name: "Affected assets" }).innerText()).toMatch(
      /stg_shop__orders\s+total.*revenue\s+amount/s,
    );
    await expectAccessible();
    await session.visit(`assets/${DESTINATION}`);

    const owner = await openSession(browser, portal, { as: { email: "ana@example.com" } });
    await owner.visit("inbox");
    expect(await owner.page.locator("main").innerText()).toContain("total_cents is gone from the source.");
  });

  test("retiring calls the webhook again and opens the destination's review", async () => {
    await session.visit("onboarding/1");
    await press("Retire");
    await page.getByLabel("Reason").fill("The shop has closed.");
    await press("Retire definition");
    await page.getByRole("link", { name: "Open the cleanup review" }).click();
    await page.getByRole("button", { name: /Keep/ }).waitFor();
    expect(await page.locator("main").innerText()).toContain("stg_shop__orders");
    await expectAccessible();
    await waitFor(() => webhook.posts.length === 2, "the second call");
    expect(webhook.posts[1].body.type).toBe("definition.retired");
    expect(session.errors).toEqual([]);
  });
});
