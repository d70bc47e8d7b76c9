import { expect, test } from "vitest";
import { observedProjects } from "#catalog/usage";
import { tableResource } from "#tests/support/helios.ts";
import { catalogUnderTest, configured, fakeWith, liveSource } from "./support.ts";

async function company() {
  const tables = ["acme-eu", "acme-us", "acme-old", "other"].map((project) =>
    tableResource(`${project}.shop.orders`),
  );
  const fake = await fakeWith(tables, { pageSize: 2 });
  fake.warehouse.projects.set("acme-bi", new Map());
  const helios = await catalogUnderTest();
  const source = (...projects) => liveSource(fake, { projects });
  const crawled = () => [...new Set(helios.assets().map(({ project }) => project))];
  return { ...helios, fake, source, crawled };
}

test("a pattern takes in the projects that BigQuery lists, later ones and empty ones too", async () => {
  const { fake, crawl, source, crawled, catalog } = await company();
  expect(await crawl(source("acme-*", "!acme-old"))).toMatchObject({ outcome: "complete", problems: [] });
  expect(crawled()).toEqual(["acme-eu", "acme-us"]);
  fake.warehouse.put(tableResource("acme-new.shop.orders"));
  await crawl(source("acme-*", "!acme-old"));
  expect(crawled()).toContain("acme-new");
  expect(observedProjects(catalog)).toEqual(["acme-bi", "acme-eu", "acme-new", "acme-us"]);
});

test("a project that drops out of the listing is still read and observed, until it is left out", async () => {
  const { fake, crawl, source, absent, catalog } = await company();
  await crawl(source("acme-*"));
  fake.forbidden.add("acme-old").add("acme-bi");
  await crawl(source("acme-*"));
  expect(absent()).toEqual({});
  expect(observedProjects(catalog)).toEqual(expect.arrayContaining(["acme-old", "acme-bi"]));
  await crawl(source("acme-*", "!acme-old", "!acme-bi"));
  expect(absent()["acme-old.shop.orders"]).toBe("out-of-scope");
  expect(observedProjects(catalog)).toEqual(["acme-eu", "acme-us"]);
});

test("a listing that fails, or a pattern that matches nothing, fails the crawl and loses nothing", async () => {
  const { fake, crawl, source, absent } = await company();
  expect((await crawl(source("nobody-*"))).problems[0].message).toContain(
    "No project in sight matches nobody-*",
  );
  await crawl(source("acme-*"));
  await fake.stop();
  const run = await crawl(source("acme-*"));
  expect([run.outcome, run.problems[0].message]).toEqual([
    "failed",
    expect.stringContaining("could not be listed"),
  ]);
  expect(absent()).toEqual({});
});

test("the wizard is offered every project, and an empty one does not fail its test", async () => {
  const { source } = await company();
  const opened = await configured(source("acme-*")).open();
  expect(await opened.listOptions()).toEqual(["acme-bi", "acme-eu", "acme-old", "acme-us", "other"]);
  expect((await opened.diagnose()).filter(({ outcome }) => outcome === "failed")).toEqual([]);
});
