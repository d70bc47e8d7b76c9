import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { company, integrityOf, rowsIn, searchFor } from "#tests/faults/company.ts";
import { smallDisk } from "#tests/faults/disk.ts";
import { beginCrawl } from "#tests/faults/kills.ts";
import { Ledger, more } from "#tests/faults/writers.ts";
import { ADMIN_TOKEN, runHelios, startHelios, waitFor } from "#tests/support/helios.ts";
import { startWebhook } from "#tests/support/receivers.ts";

async function portalIn(cwd, options = {}) {
  const portal = await startHelios({ cwd, ...options });
  onTestFinished(() => portal.stop());
  return portal;
}

test.skipIf(!smallDisk)("a full disk refuses writes, serves reads, and recovers", async () => {
  const { cwd, data, change } = company({ changing: 20 });
  const disk = smallDisk(data);
  onTestFinished(disk.remove);
  const portal = await portalIn(cwd);
  const { token } = (await portal.api("admin/tokens", { method: "POST", body: { name: "reader" } })).body;
  const ledger = new Ledger();
  let stopWriting = ledger.startWriting(portal);
  await more(ledger, 200);
  disk.fill(portal.pid);
  await more(ledger, 503, 40);
  await stopWriting();
  for (const { detail } of ledger.answered(503)) expect(detail).toMatch(/could not save this.*disk.*full/);

  // The last pages, so that not even the smallest write fits.
  const addToken = (name) => portal.api("admin/tokens", { method: "POST", body: { name } });
  for (let at = 0; (await addToken(`token ${at}`)).status !== 503; at++);
  const hold = await portal.api("assets/unused_0/hold", { method: "PUT", body: { reason: "Audit" } });
  expect([hold.status, hold.body.detail]).toEqual([503, expect.stringMatching(/disk.*full/)]);
  for (const path of ["", "search?q=nothing", "assets/busy", "my-data", "cleanup", "api/v1/stewardship"]) {
    const page = await fetch(portal.url + path, { headers: { authorization: `Bearer ${token}` } });
    expect(page.status, path).toBe(200);
  }
  const column = change();
  await portal.api("crawls", { method: "POST", body: {} });
  await portal.crawled();

  disk.free(portal.pid);
  await ledger.check(portal, data, { refusal: 503 });
  stopWriting = ledger.startWriting(portal);
  await more(ledger, 200);
  await beginCrawl(portal);
  await stopWriting();
  await portal.crawled();
  await ledger.check(portal, data, { refusal: 503 });
  // Each table is folded under its view.
  expect((await searchFor(portal, column)).total).toBe(20);
});

test("crawls that start at once take turns, and SIGTERM drains requests, a crawl and the outbox", async () => {
  let answerMessage;
  const webhook = await startWebhook((response) => {
    answerMessage = () => response.end("ok");
  });
  onTestFinished(() => webhook.close());
  const channels = [{ name: "all", type: "webhook", url: webhook.url }];
  const { cwd, data, change } = company({ changing: 150, notifications: { channels } });

  // The portal first, since it skips its own crawl if the command's has ended before it starts.
  const portal = await portalIn(cwd, { waitForCrawl: false });
  const command = await runHelios(["crawl"], { cwd });
  await portal.crawled();
  expect(command.code).toBe(0);
  const [first, second] = rowsIn(data, "select outcome, added, started_at, ended_at from crawl_runs");
  expect([first[0], second[0], second[1]]).toEqual(["complete", "complete", 0]);
  expect(second[2]).toBeGreaterThanOrEqual(first[3]);

  await portal.api("assets/busy", { method: "PATCH", body: { owners: ["finance"], deprecation: {} } });
  await waitFor(() => answerMessage, "the message", 60_000);
  const slowEdit = request(`${portal.url}api/v1/assets/edited_0`, {
    method: "PATCH",
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });
  slowEdit.write('{"description": ');
  change();
  await beginCrawl(portal);

  const stopped = portal.stop();
  await waitFor(() => fetch(`${portal.url}healthz`).then(() => false, Boolean), "the port to close");
  const [answer] = await once(slowEdit.end('"Under way"}'), "response");
  expect(answer.resume().statusCode).toBe(200);
  answerMessage();
  const { code, stderr } = await stopped;
  expect([code, stderr]).toEqual([0, expect.not.stringContaining('"level":"error"')]);
  expect(rowsIn(data, "select status from outbox where route = 'channel'")).toEqual([["sent"]]);
  expect(rowsIn(data, "select id from crawl_runs where ended_at is null")).toEqual([]);
  expect(rowsIn(data, "select value from curated_values where field = 'description'")).toEqual([
    ['"Under way"'],
  ]);
  expect(integrityOf(data)).toBe("ok");
});
