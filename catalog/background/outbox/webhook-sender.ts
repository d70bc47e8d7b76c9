import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, lte, sql } from "drizzle-orm";
import { hashOf } from "#catalog/access";
import { payloadOf } from "#catalog/onboarding";
import { type Catalog, noteNews } from "#catalog/store";
import { acquireLock } from "#db/lock.ts";
import { definitionCalls } from "#db/schema/onboarding.ts";
import { write } from "#db/write.ts";
import { outcomeOf } from "./attempt.ts";
import { postJson } from "./post.ts";
import type { SendingOptions } from "./sender.ts";

/** A definition's calls go in order, so that a retirement never overtakes a start. */
function nextDue(catalog: Catalog) {
  const isFirst = sql`not exists (select 1 from definition_calls earlier where earlier.status = 'waiting'
    and earlier.definition_id = definition_calls.definition_id and earlier.id < definition_calls.id)`;
  return catalog.db
    .select()
    .from(definitionCalls)
    .where(and(sql`status = 'waiting'`, lte(definitionCalls.dueAt, catalog.now()), isFirst))
    .orderBy(definitionCalls.dueAt)
    .get();
}

/** Says whether a call was due. A crash after the sending repeats it, under the same idempotency key. */
export async function sendNextCall(catalog: Catalog, portalUrl: string): Promise<boolean> {
  const { webhook } = catalog.settings.onboarding;
  const call = webhook && nextDue(catalog);
  if (!call) return false;
  const failure = await postJson(
    "webhook",
    webhook.url,
    JSON.stringify(payloadOf(catalog, call, portalUrl)),
    {
      "idempotency-key": hashOf(`${call.at} definition call ${call.id}`),
      ...(webhook.token && { authorization: `Bearer ${webhook.token}` }),
    },
  );
  const outcome = outcomeOf(call.attempts + 1, failure, catalog.now());
  await write(catalog.db, () =>
    catalog.db.update(definitionCalls).set(outcome).where(eq(definitionCalls.id, call.id)).run(),
  );
  noteNews(catalog);
  return true;
}

/** Calls the ingestion tool until the returned function stops it. */
export function startCalling(catalog: Catalog, { portalUrl, logger, pollMs = 1_000 }: SendingOptions) {
  const stopping = new AbortController();
  const { signal } = stopping;
  const warn = (err: unknown) =>
    void (signal.aborted || logger.warn({ err }, "the onboarding webhook failed"));

  async function run(): Promise<void> {
    if (!catalog.settings.onboarding.webhook) return;
    const release = await acquireLock(catalog.dataFolder, "webhook", { signal });
    try {
      while (!signal.aborted) {
        if (!(await sendNextCall(catalog, portalUrl).catch(warn))) await sleep(pollMs, undefined, { signal });
      }
    } finally {
      release();
    }
  }
  const running = run().catch(warn);
  return () => {
    stopping.abort();
    return running;
  };
}
