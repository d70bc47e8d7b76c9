import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { startHelios, waitFor } from "#tests/support/helios.ts";
import { company, rowsIn } from "./company.ts";
import { Ledger } from "./writers.ts";

const CHANGING = 150;
const VICTIMS = ["portal", "crawl", "both"];

const childrenFileOf = (pid) => `/proc/${pid}/task/${pid}/children`;
export const canFindChildren = existsSync(childrenFileOf(process.pid));
const childrenOf = (pid) => readFileSync(childrenFileOf(pid), "utf8").match(/\d+/g)?.map(Number) ?? [];

function kill(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** Asks for a crawl, and waits until it writes. */
export async function beginCrawl(portal) {
  const latest = async () => (await portal.api("crawls?limit=1")).body.items[0].id;
  const before = await latest();
  await portal.api("crawls", { method: "POST", body: {} });
  await waitFor(async () => (await latest()) > before, "the crawl to begin", 60_000);
}

/**
 * Kills the portal, its crawl or both, `rounds` times, while people edit and decide, and checks the catalog
 * after each. The seed fixes each moment as a share of the time that a crawl takes. Returns what happened.
 */
export async function killRepeatedly({ rounds, seed, onRound = (_round) => {} }) {
  const { cwd, data, change } = company({ changing: CHANGING });
  const ledger = new Ledger();
  const shares = fc.sample(fc.noBias(fc.integer({ min: 0, max: 1_000 })), { seed, numRuns: rounds });
  let portal = await startHelios({ cwd });
  try {
    const [[crawlMs]] = rowsIn(data, "select ended_at - started_at from crawl_runs");
    for (const [round, share] of shares.entries()) {
      const victim = VICTIMS[round % VICTIMS.length];
      change();
      await beginCrawl(portal);
      const stopWriting = ledger.startWriting(portal);
      await sleep((crawlMs * share) / 1_000);

      if (victim !== "portal") childrenOf(portal.pid).forEach(kill);
      // This waits for a crawl that has lost its portal too, since they share their output.
      if (victim !== "crawl") await portal.stop("SIGKILL");
      await stopWriting();
      if (victim !== "crawl") portal = await startHelios({ cwd, waitForCrawl: false });
      await ledger.check(portal, data);
      onRound(round + 1);
    }

    const column = change();
    await beginCrawl(portal);
    await portal.crawled();
    await ledger.check(portal, data);
    assert.equal((await portal.api("crawls?limit=1")).body.items[0].outcome, "complete");
    assert.equal((await portal.api(`search?q=column:${column}&sort=name`)).body.total, 2 * CHANGING);
    assert.deepEqual(rowsIn(data, "select count(*) from derivations where origin = 'view'"), [[CHANGING]]);
    const [[crawlsCutShort]] = rowsIn(
      data,
      "select count(*) from crawl_runs where outcome in ('interrupted', 'failed')",
    );
    return { ledger, crawlsCutShort };
  } finally {
    await portal.stop();
  }
}
