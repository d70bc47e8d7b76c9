import { resolve } from "node:path";
import { EVENTS_DATASET, type Ref, type TableRef } from "#catalog/model/names.ts";
import type { CrawlContext, InventoryRecord, Source } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import { inGroups } from "#catalog/util/pacing.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import { diagnoseByReading } from "../upstream/diagnose.ts";
import { readCaFile } from "../upstream/endpoint.ts";
import { isAbsent } from "../upstream/failures.ts";
import { listedCompletely, notice, unreadable } from "../upstream/records.ts";
import { labelOf, RegistryApi, type SchemaVersion } from "./api.ts";
import { eventOf } from "./event.ts";
import type { RegistrySettings } from "./index.ts";

const SUBJECTS_AT_ONCE = 8;

export async function openRegistry(settings: RegistrySettings, configFolder: string): Promise<Source> {
  const { url, include, exclude, caFile } = settings;
  const ca = caFile && (await readCaFile(resolve(configFolder, caFile)));
  const namespace = settings.namespace ?? `kafka://${new URL(url).host}`;
  const dataset = { namespace, project: "", dataset: EVENTS_DATASET };
  const [isIncluded, isExcluded] = [matchesAny(include.length > 0 ? include : ["*"]), matchesAny(exclude)];
  const covers = ({ table, ...ref }: Ref) =>
    ref.namespace === namespace && (table === undefined || (isIncluded(table) && !isExcluded(table)));

  async function* inventory(context: CrawlContext): AsyncGenerator<InventoryRecord> {
    const api = new RegistryApi({ ...settings, ca }, context);
    const subjects = new Set(await api.subjects());
    const listed = [...subjects]
      .filter((subject) => !subject.endsWith("-key"))
      .map((subject) => subject.replace(/-value$/, ""));
    // The list lacks what the account may not read, so an event that was known is asked for by name.
    const names = new Set([...listed, ...(context.knownTables?.(dataset) ?? [])]);
    const events = [...names].map((table) => ({ ...dataset, table })).filter(covers);

    yield { type: "dataset", ref: dataset, facts: {} };
    let withoutSchema = 0;
    for (const some of inGroups(events, SUBJECTS_AT_ONCE)) {
      const batch = some.map((ref) => readEvent(api, ref, subjects));
      for (const record of (await Promise.all(batch)).flat()) {
        if (record.type === "table" && !record.facts.eventSchema) withoutSchema++;
        yield record;
      }
    }
    if (withoutSchema > 0)
      yield notice(
        "Events",
        `Only Avro and JSON Schema are read, which leaves ${countOf(withoutSchema, "event")} without fields.`,
      );
  }

  return {
    covers,
    inventory,
    diagnose: () => diagnoseByReading(inventory, { label: labelOf(url), noun: "event" }),
  };
}

async function readEvent(api: RegistryApi, ref: TableRef, listed: Set<string>): Promise<InventoryRecord[]> {
  const candidates = [`${ref.table}-value`, ref.table];
  const subject = candidates.find((candidate) => listed.has(candidate));
  try {
    const latest = await firstFound(api, subject ? [subject] : candidates);
    return [latest ? { type: "table", ref, ...(await eventOf(api, latest)) } : listedCompletely(ref)];
  } catch (error) {
    const endsCrawl =
      !(error instanceof HeliosError) || ["unavailable", "unauthenticated"].includes(error.code);
    if (endsCrawl) throw error;
    return unreadable(ref, error.message);
  }
}

async function firstFound(api: RegistryApi, subjects: string[]): Promise<SchemaVersion | undefined> {
  for (const subject of subjects) {
    try {
      return await api.latest(subject);
    } catch (error) {
      if (!isAbsent(error)) throw error;
    }
  }
  return undefined;
}
