import { expect, onTestFinished, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { callLane } from "#catalog/background/outbox/lanes.ts";
import { sendNext } from "#catalog/background/outbox/sender.ts";
import { readSession } from "#catalog/cleanup";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { listUnreached } from "#catalog/notifications";
import {
  callAgain,
  listDefinitions,
  listUpstream,
  listVersions,
  retireDefinition,
} from "#catalog/onboarding";
import { describeAssetInFull } from "#catalog/presenters";
import { MINUTE } from "#catalog/util/time.ts";
import { edges } from "#tests/lineage/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { startWebhook } from "#tests/support/receivers.ts";
import { changing, DESTINATION, inWarehouse, RAW, shop } from "./support.ts";

const ALL = { filter: "", offset: 0, limit: 10 };
const show = (catalog, name = DESTINATION) => describeAssetInFull(asSeenBy(catalog, ADMINISTRATOR), name);
const retire = (catalog, caller = ADMINISTRATOR) =>
  retireDefinition(asSeenBy(catalog, caller), 1, { reason: "The shop has closed." });

test("submitting gives the destination a page, an owner and lineage, which outlive crawls", async () => {
  const { catalog, submit, read, crawlWarehouse } = await shop();
  await submit({
    description: "Hashed.",
    columns: [{ source: "Email", name: "email_hash", type: "STRING", reformat: "sha256" }],
  });
  expect(show(catalog)).toMatchObject({
    status: "declared",
    owners: [{ name: "sales" }],
    columns: [{ path: "email_hash" }],
  });
  expect(read()).toMatchObject({ state: "waiting", rawTable: RAW, omitted: ["id", "total", "placedAt"] });
  expect(listUpstream(asSeenBy(catalog, GUEST), ALL).items).toMatchObject([
    { shortName: "orders", isOnboarded: true },
  ]);
  expect(edges(catalog, "shop.public.orders", { direction: "down", column: "Email" })).toHaveLength(1);

  await crawlWarehouse([inWarehouse(DESTINATION, ["email_hash STRING"]), inWarehouse(RAW, ["Email STRING"])]);
  expect(show(catalog)).toMatchObject({
    status: "present",
    description: "Hashed.",
    owners: [{ name: "sales" }],
  });
  expect(read().state).toBe("flowing");
  expect(edges(catalog, "shop.public.orders", { direction: "down", column: "Email" })).toHaveLength(2);
});

test("versions are kept, and one that was overtaken or changes nothing is refused", async () => {
  const { catalog, submit, revise } = await shop();
  await submit();
  await revise({ owner: "finance", note: "Finance takes over." });
  await expect(revise({ seen: 1, owner: "ops" })).rejects.toThrow(/Version 2 was submitted meanwhile/);
  await expect(revise({})).rejects.toThrow(/Nothing differs from version 2/);
  expect(show(catalog).owners).toMatchObject([{ name: "finance" }]);
  expect(listVersions(asSeenBy(catalog, GUEST), 1, ALL).items).toMatchObject([
    { version: 2, note: "Finance takes over." },
    { version: 1, content: { owner: "sales" } },
  ]);
});

test.each([
  [{ destination: "staging.orders" }, /project\.dataset\.table/],
  [{ destination: "acme.staging.o'); --" }, /project\.dataset\.table/],
  [{ destination: "acme.staging.orders_2026" }, /would count as a shard/],
  [{ destination: RAW }, /must differ/],
  [{ compare: { timestampColumn: "total" } }, /total cannot be compared/],
  [{ source: "shop.public" }, /not an upstream table/],
])("%o is refused and stores nothing", async (change, cause) => {
  const { catalog, submit } = await shop();
  await expect(submit(change)).rejects.toThrow(cause);
  expect(listDefinitions(asSeenBy(catalog, ADMINISTRATOR), { ...ALL, retired: false }).total).toBe(0);
});

test("a pasted destination is understood, and no table is filled twice", async () => {
  const { submit, read } = await shop();
  await submit({ destination: " `acme:staging.stg_orders`" });
  expect(read().destination.name).toBe(DESTINATION);
  await expect(submit({ destination: "acme.staging.other" })).rejects.toThrow(
    `Another definition fills ${RAW}`,
  );
});

test("rows are copied only for those who answer for the source, and only into tables that are theirs", async () => {
  const { catalog, submit, revise, crawlWarehouse } = await shop({
    settings: { onboarding: { teams: ["platform"] } },
  });
  const [stranger, engineer, reader] = [[], ["platform"], ["sales"]].map((teams, index) =>
    callerWith({ email: `p${index}@example.com`, teams }),
  );
  await crawlWarehouse([inWarehouse("acme.core.revenue")]);
  await expect(submit({}, stranger)).rejects.toThrow(/Only stewards, the owners of shop.public.orders/);
  await expect(submit({ destination: "acme.core.revenue" }, engineer)).rejects.toThrow(
    /acme.core.revenue exists/,
  );
  await expect(submit({ rawTable: "acme.core.revenue" }, engineer)).rejects.toThrow(
    /acme.core.revenue exists/,
  );

  await submit(
    { columns: [{ source: "Email", name: "email", type: "STRING", reformat: "sha256" }] },
    engineer,
  );
  await expect(retire(catalog, stranger)).rejects.toThrow(/Only stewards, its author/);
  await revise({ description: "The destination's owner may do this." }, reader);
  for (const change of [
    changing("email", { reformat: undefined }),
    (all) => [...all, { source: "id", name: "id", type: "INT64" }],
  ])
    await expect(revise(change, reader)).rejects.toThrow(/can have its data copied/);
});

test("restricted data goes only where it stays restricted, and its definition is hidden", async () => {
  const restricted = [
    { datasets: ["shop.public", "acme.hr*"], teams: ["hr"] },
    { datasets: ["acme.wide"], teams: ["hr", "sales"] },
  ];
  const { catalog, submit, read, crawlSource, alerts } = await shop({ settings: { access: { restricted } } });
  for (const destination of [DESTINATION, "acme.wide.orders", "acme.hr.orders"])
    await expect(submit({ destination })).rejects.toThrow(/is open to more people/);
  await submit({ destination: "acme.hr.orders", rawTable: "acme.hr_raw.orders" });
  await crawlSource(["id bigint!"]);

  const steward = callerWith("steward");
  expect(() => read(steward)).toThrow("There is no such definition.");
  expect(listDefinitions(asSeenBy(catalog, steward), { ...ALL, retired: false })).toEqual({
    total: 0,
    items: [],
    next: null,
  });
  expect(listUpstream(asSeenBy(catalog, steward), ALL).total).toBe(0);
  expect(
    [await alerts(steward), await alerts(callerWith({ teams: ["hr"] }))].map(({ length }) => length),
  ).toEqual([0, 1]);
});

test("retiring deprecates what has arrived and opens its review, and a new definition takes it back", async () => {
  const { catalog, submit, revise, read, crawlWarehouse } = await shop();
  await submit();
  await crawlWarehouse([inWarehouse(DESTINATION), inWarehouse(RAW)]);
  const { reviewId } = await retire(catalog);
  expect(readSession(asSeenBy(catalog, ADMINISTRATOR), reviewId).agenda).toMatchObject([
    { name: DESTINATION },
    { name: RAW },
  ]);
  expect(show(catalog)).toMatchObject({
    status: "present",
    deprecation: { note: expect.stringContaining("no longer loaded") },
  });
  expect(edges(catalog, "shop.public.orders", { direction: "down" })).toEqual([]);
  expect(read().state).toBe("retired");
  await expect(revise({ owner: "ops" })).rejects.toThrow(/is retired/);

  await submit();
  expect(show(catalog).deprecation).toBeNull();
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), DESTINATION, { deprecation: { note: "Ours." } });
  await retireDefinition(asSeenBy(catalog, ADMINISTRATOR), 2, { reason: "Again." });
  expect(show(catalog).deprecation.note).toBe("Ours.");
});

test("a destination that never arrived leaves the lists with its definition", async () => {
  const { catalog, submit } = await shop();
  await submit();
  expect(await retire(catalog)).toMatchObject({ reviewId: null });
  expect([show(catalog).status, show(catalog, "acme.staging").status]).toEqual([
    "out-of-scope",
    "out-of-scope",
  ]);
});

test("the webhook hears of each step in order, through a receiver's outage", async () => {
  let status = 503;
  const receiver = await startWebhook((response) => response.writeHead(status).end());
  onTestFinished(receiver.close);
  const webhook = { url: `${receiver.url}/secret-path`, token: "t0ken" };
  const { catalog, submit, revise, read, pass, alerts } = await shop({
    settings: { onboarding: { webhook } },
  });
  async function sendAll() {
    while (await sendNext(catalog, callLane(catalog, webhook, "https://helios.example.com/catalog/")));
  }
  await submit({ columns: [{ source: "id", name: "order_id", type: "STRING" }] });
  await revise({ owner: "finance" });
  await retire(catalog);
  await sendAll();
  status = 200;
  pass(MINUTE);
  await sendAll();

  const [first, second] = receiver.posts;
  expect(receiver.posts.map(({ body }) => `${body.type} ${body.definition.version}`)).toEqual([
    ...["definition.created 1", "definition.created 1", "definition.changed 2", "definition.retired 2"],
  ]);
  expect(first.headers).toMatchObject({
    authorization: "Bearer t0ken",
    "idempotency-key": second.headers["idempotency-key"],
  });
  expect(first.body.definition).toMatchObject({
    url: "https://helios.example.com/catalog/onboarding/1",
    owner: "sales",
    source: { system: "postgres", table: "orders", fields: ["id"] },
    rawTable: { name: RAW },
    destination: { name: DESTINATION },
    columns: [{ source: "id", name: "order_id", type: "STRING" }],
  });

  status = 404;
  await callAgain(asSeenBy(catalog, ADMINISTRATOR), 1);
  await sendAll();
  expect(await alerts()).toMatchObject([
    { title: /has not heard/, detail: expect.stringContaining("HTTP 404") },
  ]);
  expect(listUnreached(asSeenBy(catalog, ADMINISTRATOR)).items.map(({ route }) => route)).not.toContain(
    "webhook",
  );
  expect(JSON.stringify([read(), await alerts()])).not.toMatch(/secret-path|t0ken/);
});
