import { readProfiles } from "#catalog/inventory";
import type { Catalog } from "#catalog/store";
import type { HealthFinding } from "./finding.ts";

const ROWS_AT_ONCE = 2_000;

/** Splits a table for `between :from and :to`, so that no query holds up the portal. */
export function* idRanges({ db }: Catalog, table: string): Generator<{ from: number; to: number }> {
  const last = db.$prepare<[], number | null>(`select max(id) from ${table}`).pluck().get() ?? 0;
  for (let from = 1; from <= last; from += ROWS_AT_ONCE) yield { from, to: from + ROWS_AT_ONCE - 1 };
}

/** Inferred alerts skip scratch and deprecated tables, which are expected to stop or shrink. */
export function withoutScratchOrDeprecated(catalog: Catalog, guesses: HealthFinding[]): HealthFinding[] {
  const { scratchLayers } = catalog.settings.cleanup;
  const ids = guesses.flatMap(({ subject }) => subject?.node ?? []);
  const kept = readProfiles(catalog, ids).filter(
    (asset) => !asset.deprecation && !scratchLayers.includes(asset.layer ?? ""),
  );
  const keptIds = new Set<number | undefined>(kept.map(({ id }) => id));
  return guesses.filter(({ subject }) => keptIds.has(subject?.node));
}

/** SQL for whether a row of `assets` was read in the last 30 days. Its trouble then does not become normal. */
export const IS_READ = "exists (select 1 from usage_totals where asset_id = assets.id and reads > 0)";
