// Everything that is checked before a definition or a new version of it is stored.

import type { z } from "zod";
import { type Caller, requireRole } from "../access/caller.ts";
import { hiddenByName } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { canEdit } from "../curation/permissions.ts";
import { isOnlyDeclared } from "../inventory/assets.ts";
import { readProfile } from "../inventory/profiles.ts";
import { assetOfTable, resolveAsset } from "../inventory/resolve.ts";
import { assetsNamed } from "../lineage/name-matching.ts";
import type { Asset } from "../model/asset.ts";
import { HeliosError } from "../model/errors.ts";
import { BIGQUERY, fullName, type TableRef } from "../model/names.ts";
import { familyNameOf } from "../model/shards.ts";
import { mappingFaults, snakeCase } from "./columns/mapping.ts";
import { INSTANTS } from "./columns/warehouse-types.ts";
import { affectedBy } from "./evolution/affected.ts";
import { breaking, type SchemaChange } from "./evolution/change.ts";
import { crawledChanges } from "./evolution/source-changes.ts";
import { versionChanges } from "./evolution/version-changes.ts";
import { type definitionInput, type versionInput, warehouseTable } from "./input.ts";
import { requireEquallyRestricted, requireOnboarder, resolveForChange } from "./permissions.ts";
import { activeDefinitions, type Content, endsOf, type SourceShape, shapeOf, takenFields } from "./store.ts";
import { canBeOnboarded } from "./upstream.ts";

const FAULTS_TOLD = 20;

export function resolveUpstream(catalog: Catalog, caller: Caller, name: string): Asset {
  const source = resolveAsset(catalog, caller, name);
  if (!canBeOnboarded(source))
    throw new HeliosError("invalid", `${source.name} is not an upstream table, collection or event.`);
  if (source.status !== "present" && source.status !== "unreachable")
    throw new HeliosError("conflict", `The last crawl did not find ${source.name}.`);
  if (source.columnCount === 0) throw new HeliosError("conflict", `No field of ${source.name} is known.`);
  return source;
}

/** Beside the destination, in a dataset for the source's database. */
export function usualRawTable(source: Asset, project: string): TableRef {
  const dataset = `raw_${snakeCase(source.project || source.dataset)}`;
  const table = snakeCase(source.shortName).replace(/^(?=\d|$)/, "t");
  return { namespace: BIGQUERY, project, dataset, table };
}

export function refusal(code: "invalid" | "conflict", opening: string, faults: string[]): HeliosError {
  const rest = faults.length > FAULTS_TOLD ? [`And ${faults.length - FAULTS_TOLD} more.`] : [];
  return new HeliosError(code, [opening, ...faults.slice(0, FAULTS_TOLD), ...rest].join(" "));
}

function checkContent(source: Asset, baseline: SourceShape, content: Content): void {
  const { columns, compare } = content;
  const faults = mappingFaults(baseline.fields, columns).map(
    ({ index, message }) => `${columns[index]?.source}: ${message}`,
  );
  if (faults.length > 0) throw refusal("invalid", "These columns cannot be made.", faults);

  if (source.kind === "event" && (compare.rowCount || compare.timestampColumn))
    throw new HeliosError("invalid", "A schema registry holds no events, so there are no rows to compare.");
  if (!compare.timestampColumn) return;
  const time = takenFields({ content, baseline }).find(
    ({ column }) => column.name === compare.timestampColumn,
  );
  if (time?.isUnchanged && INSTANTS.includes(time.column.type)) return;
  throw new HeliosError(
    "invalid",
    `${compare.timestampColumn} cannot be compared. Choose a column that takes a date or timestamp unchanged.`,
  );
}

/** The ingestion tool and dbt will overwrite these tables, so they must be free or the caller's own. */
function checkTargets(catalog: Catalog, caller: Caller, source: Asset, { destination, rawTable }: Content) {
  if (fullName(destination).toLowerCase() === fullName(rawTable).toLowerCase())
    throw new HeliosError("invalid", "The raw table and the destination must differ.");
  const inUse = new Set(
    activeDefinitions(catalog)
      .flatMap(({ content }) => [content.destination, content.rawTable])
      .map((ref) => fullName(ref).toLowerCase()),
  );
  for (const ref of [destination, rawTable]) {
    const name = fullName(ref);
    if (hiddenByName(catalog, caller)(ref)) throw new HeliosError("forbidden", `You cannot use ${name}.`);
    requireEquallyRestricted(catalog, source, ref);
    if (familyNameOf(name))
      throw new HeliosError("invalid", `${name} ends in a date, so it would count as a shard.`);
    if (inUse.has(name.toLowerCase())) throw new HeliosError("conflict", `Another definition fills ${name}.`);
    const [existing = assetOfTable(catalog, ref)] = assetsNamed(catalog, ref);
    if (existing && !isFree(catalog, existing) && !canEdit(caller, readProfile(catalog, existing.id)))
      throw new HeliosError("forbidden", `${name} exists. Only stewards and its owners can have it filled.`);
  }
}

/** Gone from the warehouse, or only ever planned. */
const isFree = (catalog: Catalog, { id, status }: Asset): boolean =>
  status === "missing" || (status === "out-of-scope" && isOnlyDeclared(catalog, id));

export function prepareDefinition(catalog: Catalog, caller: Caller, input: z.output<typeof definitionInput>) {
  requireRole(caller, "viewer", "onboard data");
  const { source: sourceName, destination: destinationName, rawTable: rawName, ...rest } = input;
  const source = resolveUpstream(catalog, caller, sourceName);
  requireOnboarder(catalog, caller, source);
  const destination = warehouseTable(destinationName, "destination");
  const rawTable = rawName
    ? warehouseTable(rawName, "raw table")
    : usualRawTable(source, destination.project);
  const content = { ...rest, destination, rawTable };
  const baseline = shapeOf(catalog, source);
  checkTargets(catalog, caller, source, content);
  checkContent(source, baseline, content);
  return { source, content, baseline };
}

export function prepareVersion(
  catalog: Catalog,
  caller: Caller,
  id: number,
  { seen, note, ...rest }: z.output<typeof versionInput>,
) {
  const definition = resolveForChange(catalog, caller, id);
  if (seen !== definition.version)
    throw new HeliosError(
      "stale",
      `Version ${definition.version} was submitted meanwhile. Nothing was overwritten.`,
    );
  const source = resolveUpstream(catalog, caller, endsOf(catalog, definition).source.name);
  const before = definition.content;
  const content = { ...before, ...rest };
  const baseline = shapeOf(catalog, source);
  checkContent(source, baseline, content);

  // Taking another field, or no longer hashing one, hands over more than was agreed to.
  const exposure = ({ source, reformat }: Content["columns"][number]) => `${reformat === "sha256"} ${source}`;
  const agreed = new Set(before.columns.flatMap((it) => [exposure(it), `true ${it.source}`]));
  if (content.columns.some((column) => !agreed.has(exposure(column)))) {
    requireOnboarder(catalog, caller, source);
    for (const ref of [before.destination, before.rawTable]) requireEquallyRestricted(catalog, source, ref);
  }
  const lost = breaking(crawledChanges(catalog, definition)).flatMap(({ columns }) => columns);
  return { definition, content, baseline, changes: versionChanges(before.columns, content.columns, lost) };
}

export function verdictOn(catalog: Catalog, caller: Caller, destinationId: number, changes: SchemaChange[]) {
  return {
    compatible: breaking(changes).length === 0,
    changes: changes.toSorted((a, b) => Number(b.breaks) - Number(a.breaks)),
    affected: affectedBy(catalog, caller, destinationId, changes),
  };
}

export type Verdict = ReturnType<typeof verdictOn>;
