import { readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { projectWithExport, runHelios, startPortal, tableResource } from "#tests/support/helios.ts";

const HOSTILE = '<img src=x onerror="alert(1)">';
const LONG_NAME = "clients_daily_scalar_aggregates";

const view = (name, query, fields = ["id"]) =>
  tableResource(`acme.${name}`, fields, { view: { query, useLegacySql: false } });
const device = (name) => ({
  name,
  type: "RECORD",
  fields: ["category", "brand"].map((field) => ({ name: field, type: "STRING" })),
});

const tables = [
  tableResource("acme.raw.events", ["id", device("device")]),
  view("staging.stg_events", `SELECT id, device AS client FROM raw.events -- ${HOSTILE}`, [
    "id",
    device("client"),
  ]),
  view("core.sessions", "SELECT id, client FROM staging.stg_events", ["id", device("client")]),
  view(
    "mart.funnel",
    "SELECT client.category AS kind FROM core.sessions JOIN other.outside.visits USING (id)",
    ["kind"],
  ),
  view("mart.phones", "SELECT id FROM core.sessions WHERE client.category = 'phone'"),
  view("mart.broken", "SELECT ((( FROM core.sessions"),
  ...["a", "b", "c"].map((name, n) => view(`loop.${name}`, `SELECT id FROM loop.${"cab"[n]}`)),
  tableResource("acme.raw.lonely"),
  tableResource("acme.raw_apps.pings"),
  ...["v1", "v2"].map((version) =>
    view(`mart_apps.${LONG_NAME}_${version}`, "SELECT id FROM raw_apps.pings"),
  ),
  tableResource("acme.forest.root"),
  ...Array.from({ length: 1_200 }, (_, n) =>
    view(`forest.tree_${n}x`, `SELECT id FROM forest.${n < 30 ? "root" : `tree_${n % 30}x`}`),
  ),
  tableResource("acme.raw.hub"),
  ...Array.from({ length: 5_000 }, (_, n) => view(`copies.child_${n}x`, "SELECT id FROM raw.hub")),
];

const cwd = projectWithExport({ tables });
let portal;
beforeAll(async () => {
  portal = await startPortal({ cwd });
});
afterAll(() => portal?.stop());

describe("the API and the command", () => {
  test("give edges by name, upstream first", async () => {
    const { body } = await portal.api("assets/acme.core.sessions/lineage?direction=up&depth=1");
    expect(body).toMatchObject({
      nodes: [{ name: "acme.core.sessions" }, { name: "acme.staging.stg_events" }],
      edges: [{ from: "acme.staging.stg_events", to: "acme.core.sessions" }],
      truncated: false,
    });
    const column = await portal.api("assets/funnel/lineage?direction=up&depth=9&column=kind");
    expect(column.body.edges.at(-1)).toMatchObject({
      from: "acme.raw.events",
      fromColumn: "device.category",
      toColumn: "client.category",
    });
  });

  test("say what is wrong with a request", async () => {
    const statuses = [
      "events/lineage?direction=left",
      "events/lineage?depth=-1",
      "acme.raw/lineage",
      "events/lineage?column=x",
      "nothing/lineage",
    ];
    const answers = await Promise.all(statuses.map((path) => portal.api(`assets/${path}`)));
    expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 404, 404]);
    expect(await runHelios(["lineage", "events", "--limit", "0"], { cwd })).toMatchObject({ code: 2 });
  });

  test("print a tree, and say where it was cut", async () => {
    const { stdout } = await runHelios(
      ["lineage", "events", "--column", "device.category", "--direction", "down"],
      { cwd },
    );
    expect(stdout.split("\n").slice(3, 6)).toEqual([
      "  acme.staging.stg_events client.category (copied)",
      "    acme.core.sessions client.category (copied)",
      "      acme.mart.funnel kind (copied)",
    ]);
    expect((await runHelios(["lineage", "hub"], { cwd })).stdout).toContain("Only the nearest 2000");
  });
});

describe.skipIf(!hasBrowser)("in a browser", () => {
  let browser;
  let session;
  let page;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  beforeEach(async () => {
    session = await openSession(browser, portal);
    page = session.page;
  });
  afterEach(async () => {
    await session.close();
    expect(session.errors).toEqual([]);
  });

  const card = (name) => page.getByRole("group", { name: `acme.${name}`, exact: true });
  const header = (name) => card(name).getByRole("button").first();
  const places = () =>
    page.$$eval("[data-box]", (boxes) => boxes.map((box) => box.getBoundingClientRect().toJSON()));

  async function openGraph(name, query = "") {
    await session.visit(`assets/acme.${name}/lineage${query}`);
    await card(name).waitFor();
  }

  function watchRequests() {
    const requests = [];
    page.on("request", (request) => request.resourceType() === "fetch" && requests.push(request.url()));
    return requests;
  }

  test("each expansion is one request, and the address brings it back", async () => {
    await openGraph("raw.events");
    await card("staging.stg_events").getByRole("img", { name: "1 direct, 4 in all downstream" }).waitFor();
    const requests = watchRequests();
    await card("staging.stg_events").getByRole("button", { name: "Show 1 more downstream" }).click();
    await card("core.sessions").getByRole("button", { name: "Show 3 more downstream" }).click();
    await card("mart.funnel").waitFor();
    expect(requests).toHaveLength(2);

    await page.reload();
    await card("mart.funnel").waitFor();
    await card("staging.stg_events").getByRole("button", { name: "Hide what is downstream" }).click();
    await card("mart.funnel").waitFor({ state: "detached" });
    expect(await page.locator("[data-box]").count()).toBe(2);
  });

  test("selecting a card moves nothing and asks for nothing", async () => {
    await openGraph("core.sessions");
    const [before, requests] = [await places(), watchRequests()];
    await header("staging.stg_events").click();
    await page.getByRole("complementary", { name: "Selected table" }).waitFor();
    expect([await places(), requests]).toEqual([before, []]);
  });

  test("a nested column is followed over three hops", async () => {
    await openGraph("raw.events");
    await card("raw.events").getByRole("button", { name: "4 columns" }).click();
    await card("raw.events").getByTitle("device.category").click();
    await card("mart.funnel").waitFor();
    const onPath = await page.$$eval("[data-on-path]", (rows) =>
      rows.map((row) => `${row.closest("fieldset").ariaLabel} ${row.title}`),
    );
    expect(onPath.sort()).toEqual([
      "acme.core.sessions client.category",
      "acme.mart.funnel kind",
      "acme.raw.events device.category",
      "acme.staging.stg_events client.category",
    ]);
  });

  test("clicking a line shows its SQL, as text", async () => {
    await openGraph("raw.events");
    const [from, to] = [
      await header("raw.events").boundingBox(),
      await header("staging.stg_events").boundingBox(),
    ];
    await page.mouse.click((from.x + from.width + to.x) / 2, from.y + from.height / 2);
    const evidence = page.getByRole("complementary", { name: "Evidence" });
    expect(await evidence.innerText()).toContain(HOSTILE);
    expect(await evidence.innerText()).toMatch(/SQL definition\s+Last seen/);
    await page.keyboard.press("Escape");
    await evidence.waitFor({ state: "detached" });
  });

  test("arrow keys move between cards", async () => {
    await openGraph("staging.stg_events");
    await header("raw.events").focus();
    for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    expect(await page.getByRole("complementary").innerText()).toContain("sessions");
  });

  test("a hub with 5,000 children opens grouped", async () => {
    await openGraph("raw.hub");
    expect(await page.locator("[data-box]").count()).toBe(8);
    await page.getByRole("button", { name: "4,994 more in copies" }).click();
    await page.getByRole("button", { name: "4,984 more in copies" }).waitFor();
  });

  test("a cycle is drawn with each table once", async () => {
    await openGraph("loop.a", "?column=id");
    expect(await page.locator("[data-on-path]").count()).toBe(3);
    expect(new Set((await places()).map(({ x }) => x)).size).toBe(3);
  });

  test("zooming and fitting change the cards' size", async () => {
    await openGraph("raw.events");
    const width = async () => (await places())[0].width;
    const fitted = await width();
    await page.getByRole("button", { name: "Zoom out" }).click();
    expect(await width()).toBeCloseTo(fitted * 0.8);
    await page.getByRole("button", { name: "Fit to view" }).click();
    expect(await width()).toBeCloseTo(fitted);
  });

  test("dragging pans, even from a card, and only the wheel with Ctrl zooms", async () => {
    await openGraph("raw.events");
    const [before] = await places();
    await page.mouse.move(before.x + 50, before.y + 20);
    await page.mouse.down();
    await page.mouse.move(before.x + 110, before.y + 60, { steps: 2 });
    await page.mouse.up();
    const [after] = await places();
    expect([after.x - before.x, after.y - before.y].map(Math.round)).toEqual([60, 40]);
    expect(page.url()).not.toContain("node=");

    await page.mouse.wheel(0, 10);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, 10);
    await expect.poll(async () => (await places())[0].width).toBeCloseTo(before.width * Math.exp(-0.1));
  });

  test("the PNG shows the cards, their names and the line between them", async () => {
    await openGraph("raw.events");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save as PNG" }).click(),
    ]);
    const bytes = [...readFileSync(await download.path())];
    // The darkest pixel in the left card, the gap and the right card.
    const darkest = await page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return [0.12, 0.47, 0.65].map((left) => {
        const { data } = context.getImageData(
          left * image.width,
          image.height * 0.3,
          image.width * 0.05,
          image.height * 0.25,
        );
        return data.reduce((least, value) => Math.min(least, value));
      });
    }, bytes);
    expect(darkest.map((value) => (value < 60 ? "text" : value < 200 ? "line" : "empty"))).toEqual([
      "text",
      "line",
      "text",
    ]);
  });

  test("the list follows a column and shows evidence without JavaScript", async () => {
    const plain = await openSession(browser, portal, { javaScriptEnabled: false });
    await plain.visit("assets/acme.mart.funnel/lineage");
    await plain.page.getByRole("link", { name: "as a list" }).click();
    const rows = plain.page.getByRole("table", { name: "Lineage" }).locator("tbody tr");
    expect(await rows.allInnerTexts()).toContainEqual(expect.stringContaining("other.outside.visits"));
    await plain.page.getByRole("combobox", { name: "Column" }).selectOption("kind");
    await plain.page.getByRole("button", { name: "Show", exact: true }).click();
    await plain.page.waitForURL(/column=kind/);
    expect((await rows.allInnerTexts())[2]).toMatch(/3\s+upstream\s+raw\.events\s+device\.category/);
    await rows.last().getByRole("link", { name: "Unchanged" }).click();
    expect(await plain.page.getByRole("complementary", { name: "Evidence" }).innerText()).toContain(
      "AS client",
    );
    await plain.close();
  });

  test("a column's impact includes a view that only filters on it, and downloads as CSV", async () => {
    await session.visit("assets/acme.raw.events/impact");
    await page.getByRole("combobox", { name: "Column" }).selectOption("device.category");
    await page.getByRole("row", { name: /phones.*Rows/ }).waitFor();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Export CSV" }).click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toContain(
      "acme.mart.phones,view,3,acme.core.sessions,rows",
    );
  });

  test("the map leads from a dataset to an edge between tables", async () => {
    await session.visit("lineage");
    await page.getByTitle("acme.staging").click();
    expect(await screenFaults(page)).toEqual([]);
    await page.getByRole("listitem").filter({ hasText: "to core" }).getByRole("link").click();
    await page.getByRole("link", { name: /stg_events.*sessions/ }).click();
    await page.getByRole("complementary", { name: "Evidence" }).waitFor();
    await card("core.sessions").waitFor();
  });

  test("the map opens on layers, which unfold by keyboard and without a request", async () => {
    await session.visit("lineage");
    const requests = watchRequests();
    await page.getByTitle("Unfold mart").focus();
    expect(await page.getByTitle("acme.mart_apps").count()).toBe(0);
    await page.keyboard.press("Enter");
    await page.getByTitle("acme.mart_apps").waitFor();
    await expect.poll(() => page.evaluate("document.activeElement.title")).toBe("Fold mart");
    expect(requests).toEqual([]);

    await page.reload();
    await page.getByTitle("Fold mart", { exact: true }).click();
    await page.getByTitle("acme.mart_apps").waitFor({ state: "detached" });
  });

  test("finding a dataset on the map leaves it and its neighbours", async () => {
    await session.visit("lineage");
    await page.getByRole("searchbox", { name: "Find a dataset" }).fill("mart");
    const titles = () => page.$$eval("[data-box] button", (all) => all.map(({ title }) => title).sort());
    await expect.poll(titles, { timeout: 10_000 }).toEqual(["acme.core", "acme.mart"]);
  });

  test("everything is plain from far, and has cards only where the view is near", async () => {
    await openGraph("forest.root");
    await page.getByRole("button", { name: "Show everything" }).click();
    await page.getByText("1,201 tables").waitFor();
    const pin = page.locator("[aria-hidden]").getByText("root", { exact: true });
    const { x, y, width, height } = await pin.boundingBox();
    expect(await page.locator("[data-box]").count()).toBe(1);

    await page.mouse.click(x + width / 2, y + height + 8);
    await pin.waitFor({ state: "detached" });
    await page.getByRole("combobox", { name: "Find in the graph" }).fill("acme.forest.tree_1199x");
    await card("forest.tree_1199x").waitFor();
    expect(await page.getByRole("complementary").innerText()).toContain("tree_1199x");
    expect(await page.locator("[data-box]").count()).toBeLessThan(150);

    // Its parent is far out of view, and has no card until the key leads there.
    await header("forest.tree_1199x").focus();
    for (const key of ["ArrowLeft", "Enter"]) await page.keyboard.press(key);
    await page
      .getByRole("complementary")
      .getByRole("link", { name: /tree_29x/ })
      .waitFor();
  });

  test("a long name keeps its version in sight", async () => {
    await openGraph("raw_apps.pings");
    const shown = await page
      .getByText("…")
      .evaluateAll((all) =>
        all
          .filter(
            (it) => it.closest("[data-box]") && it.parentElement.scrollWidth <= it.parentElement.clientWidth,
          )
          .map((it) => it.textContent),
      );
    expect(shown.sort()).toEqual(["clients_dail…ggregates_v1", "clients_dail…ggregates_v2"]);
    await page.getByRole("button", { name: `${LONG_NAME}_v2` }).waitFor();
  });

  test("a finger can press a card's button", async () => {
    const touch = await openSession(browser, portal, { hasTouch: true });
    await touch.visit("assets/acme.raw.events/lineage");
    await touch.page.getByRole("button", { name: "Show 1 more downstream" }).tap();
    await touch.page.getByRole("group", { name: "acme.core.sessions" }).waitFor();
    await touch.close();
  });

  test("only a page with a graph loads Cytoscape", async () => {
    const scripts = [];
    page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.text()));
    const isLoaded = async () => (await Promise.all(scripts)).some((it) => it.includes("unbundled-bezier"));
    await session.visit("assets/acme.raw.events/lineage?view=list");
    expect(await isLoaded()).toBe(false);
    await page.getByRole("link", { name: "Graph", exact: true }).click();
    await card("raw.events").waitFor();
    expect(await isLoaded()).toBe(true);
  });

  test("an administrator sees which views did not parse, and everyone that one may have more parents", async () => {
    await openGraph("mart.broken");
    await page.getByText("This may be incomplete.").waitFor();
    const admin = await openSession(browser, portal, { admin: true });
    await admin.visit("lineage?view=list");
    expect(
      await admin.page.getByRole("table", { name: "Views that may have more parents" }).innerText(),
    ).toContain("broken");
    await admin.close();
  });

  test("a table with no lineage says why", async () => {
    await session.visit("assets/acme.raw.lonely/lineage");
    expect(await page.getByRole("main").innerText()).toContain("No known lineage");
  });
});
