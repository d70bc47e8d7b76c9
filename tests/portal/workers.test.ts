import { once } from "node:events";
import { MessageChannel, Worker } from "node:worker_threads";
import express from "express";
import { describe, expect, onTestFinished, test } from "vitest";
import { answerWithProblem } from "#app/server/problems.ts";
import { connectionOver } from "#app/server/workers/channel.ts";
import { WorkerPool } from "#app/server/workers/pool.ts";
import { runEvent } from "#tests/health/support.ts";
import {
  ADMIN_TOKEN,
  projectWithExport,
  startHelios,
  tableResource,
  waitFor,
} from "#tests/support/helios.ts";

test("both ends of a connection close, also when one leaves before it has read", async () => {
  const { port1, port2 } = new MessageChannel();
  const [leaver, other] = [connectionOver(port1), connectionOver(port2).resume()];
  other.write("never read");
  other.end("nor this");
  leaver.destroy();
  await once(other, "close");
  expect([leaver.destroyed, other.writableFinished]).toEqual([true, true]);
});

describe("a pool whose threads never answer", () => {
  const SILENT = `
    const { parentPort } = require("node:worker_threads");
    parentPort.on("message", (job) => {
      if (job === "stop") process.exit();
      const tell = (message) => parentPort.postMessage({ level: "warn", details: {}, message });
      tell("taken");
      const watch = setInterval(() => {
        if (Atomics.load(job.abandoned, 0) === 0) return;
        clearInterval(watch);
        tell("abandoned");
        job.port.close();
      }, 5);
    });`;

  async function silentPool() {
    const told = [];
    const logger = { warn: (_, message) => told.push(message), error() {} };
    const pool = new WorkerPool(() => new Worker(SILENT, { eval: true }), logger);
    let closed = 0;
    function forward(request, response, next) {
      response.locals.context = { sources: { list: () => [] }, server: {} };
      response.once("close", () => closed++);
      pool.forward(request, response).catch(next);
    }
    const server = express()
      .get("/lineage", forward)
      .post("/curation/import", forward)
      .use(answerWithProblem(logger))
      .listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => {
      server.close().closeAllConnections();
      return pool.close();
    });
    const send = (path, init) => fetch(`http://127.0.0.1:${server.address().port}${path}`, init);
    return { told, send, closedCount: () => closed };
  }

  test("refuses at once what its queue has no room for", async () => {
    const { send } = await silentPool();
    const waiting = Array.from({ length: 220 }, () => send("/lineage").catch(() => {}));
    const first = await Promise.race(waiting);
    expect([first.status, first.headers.get("retry-after")]).toEqual([503, "5"]);
  });

  test("stops a read whose caller has left, and no change", async () => {
    const { told, send, closedCount } = await silentPool();
    for (const [at, [method, path]] of [
      ["POST", "/curation/import"],
      ["GET", "/lineage"],
    ].entries()) {
      const leaving = new AbortController();
      send(path, { method, signal: leaving.signal }).catch(() => {});
      await waitFor(() => told.length > at, "a thread to take it");
      leaving.abort();
      await waitFor(() => closedCount() > at, "the connection to close");
    }
    await waitFor(() => told.includes("abandoned"), "the thread to hear of it");
    expect(told).toEqual(["taken", "taken", "abandoned"]);
  });
});

describe("a portal on a table with many views", () => {
  const VIEWS = 300;
  async function hubPortal() {
    const view = { query: "SELECT id FROM acme.shop.hub WHERE id <> 'x'", useLegacySql: false };
    const views = Array.from({ length: VIEWS }, (_, at) =>
      tableResource(`acme.shop.view_of_${at}_`, ["id"], { view }),
    );
    const portal = await startHelios({
      cwd: projectWithExport({ tables: [tableResource("acme.shop.hub"), ...views] }),
    });
    onTestFinished(() => portal.stop());
    return portal;
  }
  const settled = (portal) =>
    waitFor(async () => !(await portal.api("assets/hub")).body.isPropagating, "the views");
  const describedAs = async (portal, at) =>
    (await portal.api(`assets/view_of_${at}_`)).body.columns[0].description;

  test("answers an edit before it has reached them, says so, and then brings it there", async () => {
    const portal = await hubPortal();
    const body = { columns: [{ path: "id", description: "The key" }] };
    expect((await portal.api("assets/hub", { method: "PATCH", body })).body.isPropagating).toBe(true);
    await settled(portal);
    expect(await describedAs(portal, VIEWS - 1)).toBe("The key");
  });

  test("takes one large import after another, and stops with requests waiting", async () => {
    const portal = await hubPortal();
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    for (const word of ["First", "Second"]) {
      const rows = Array.from({ length: VIEWS }, (_, at) => `view_of_${at}_,id,${word}`);
      const body = ["name,column,description", ...rows].join("\n");
      const answer = await fetch(`${portal.url}api/v1/curation/import`, { method: "POST", headers, body });
      expect(await answer.json()).toMatchObject({ applied: true, changeCount: VIEWS });
      await settled(portal);
      expect(await describedAs(portal, 7)).toBe(word);
    }
    const waiting = Array.from({ length: 30 }, () => portal.api("assets/hub/impact").catch(() => {}));
    await Promise.race(waiting);
    const { code, stdout, stderr } = await portal.stop();
    expect(code).toBe(0);
    expect(stdout + stderr).not.toMatch(/"level":"(warn|error)"/);
  });
});

test("a large catalog's alerts are raised, though a worker reviews them", async () => {
  const tables = Array.from({ length: 5_000 }, (_, at) => tableResource(`acme.shop.table_${at}_`));
  const portal = await startHelios({ cwd: projectWithExport({ tables }) });
  onTestFinished(() => portal.stop());
  const body = runEvent("FAIL", { at: Date.now(), outputs: ["acme.shop.table_7_"] });
  expect((await portal.api("lineage", { method: "POST", body })).status).toBeLessThan(300);
  const alert = await waitFor(async () => (await portal.api("alerts")).body.items[0], "the alert");
  expect(JSON.stringify(alert)).toContain("acme.shop.table_7_");
});
