// Everything that is checked before a definition or a new version of it is stored.

import type { z } from "zod";
import { hiddenByName, resolveAsset, type VisibleCatalog } from "#catalog/access";
import { canEdit, readProfile, readProfiles, resolveOwner } from "#catalog/inventory";
import {
  type Affected,
  affectedByColumn,
  affectedByTable,
  describeNodes,
  LineageGraph,
  Schemas,
} from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import { idsOf } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { BIGQUERY, fullName, type TableRef } from "#catalog/model/names.ts";
import { canBeOnboarded, mappingFaults, snakeCase } from "#catalog/model/onboarding/mapping.ts";
import { INSTANTS } from "#catalog/model/onboarding/warehouse-types.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { assetOfTable, assetsNamed, type Catalog, isOnlyDeclared } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { breaking, type SchemaChange } from "./evolution/change.ts";
import { crawledChanges } from "./evolution/source-changes.ts";
import { versionChanges } from "./evolution/version-changes.ts";
import { type definitionInput, type versionInput, warehouseTable } from "./input.ts";
import { requireEquallyRestricted, requireOnboarder, resolveForChange } from "./permissions.ts";
import {
  activeDefinitions,
  type DefinitionContent,
  endsOf,
  type SourceShape,
  sourceShapeOf,
  takenFields,
} from "./store.ts";

/** Past this many columns, everything downstream of the table is listed instead. */
const MAX_COLUMNS_WALKED = 50;
const MAX_SHOWN = 100;

/** The destination, and the columns and dashboards downstream of it, that these changes reach. */
function affectedBy(catalog: VisibleCatalog, destinationId: number, changes: SchemaChange[]) {
  const graph = new LineageGraph(catalog);
  const schemas = new Schemas(catalog);
  const paths = [...new Set(changes.flatMap(({ columns }) => columns))];
  const reaches =
    paths.length > MAX_COLUMNS_WALKED
      ? [affectedByTable(graph, destinationId)]
      : paths.map((path) => {
          const start = schemas.find(destinationId, path) ?? { node: destinationId, path };
          return affectedByColumn(graph, schemas, start);
        });

  const merged = new Map<number, Affected>();
  for (const one of reaches.flatMap(({ affected }) => affected)) {
    const known = merged.get(one.node);
    const columns = [...new Set([...(known?.columns ?? []), ...one.columns])];
    merged.set(one.node, { ...(known?.effect === "values" ? known : one), columns });
  }
  const nodes = describeNodes(graph, merged.keys());
  const all = [...merged.values()]
    .sort((a, b) => a.distance - b.distance)
    .flatMap(({ node, effect, columns }) => {
      const described = nodes.get(node);
      return described ? { ...described, effect, columns } : [];
    });
  const dashboards = all.filter(({ kind }) => kind === "dashboard");
  const shown = [
    ...all.filter(({ kind }) => kind !== "dashboard").slice(0, MAX_SHOWN),
    ...dashboards.slice(0, MAX_SHOWN),
  ];
  const profiles = readProfiles(catalog, idsOf(shown));
  const owners = new Map(profiles.map(({ id, owners }) => [id, owners]));
  return {
    total: all.length,
    columnCount: all.reduce((sum, { columns }) => sum + columns.length, 0),
    dashboardCount: dashboards.length,
    truncated: reaches.some(({ truncated }) => truncated),
    items: shown.map((asset) => ({ ...asset, owners: owners.get(asset.id) ?? [] })),
  };
}

const MAX_FAULTS_SHOWN = 20;

export function resolveUpstream(catalog: VisibleCatalog, name: string): Asset {
  const source = resolveAsset(catalog, name);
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
  const rest = faults.length > MAX_FAULTS_SHOWN ? [`And ${faults.length - MAX_FAULTS_SHOWN} more.`] : [];
  return new HeliosError(code, [opening, ...faults.slice(0, MAX_FAULTS_SHOWN), ...rest].join(" "));
}

function checkContent(source: Asset, baseline: SourceShape, content: DefinitionContent): void {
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
function checkTargets(catalog: VisibleCatalog, source: Asset, { destination, rawTable }: DefinitionContent) {
  if (fullName(destination).toLowerCase() === fullName(rawTable).toLowerCase())
    throw new HeliosError("invalid", "The raw table and the destination must differ.");
  const inUse = new Set(
    activeDefinitions(catalog)
      .flatMap(({ content }) => [content.destination, content.rawTable])
      .map((ref) => fullName(ref).toLowerCase()),
  );
  for (const ref of [destination, rawTable]) {
    const name = fullName(ref);
    if (hiddenByName(catalog)(ref)) throw new HeliosError("forbidden", `You cannot use ${name}.`);
    requireEquallyRestricted(catalog, source, ref);
    if (familyNameOf(name))
      throw new HeliosError("invalid", `${name} ends in a date, so it would count as a shard.`);
    if (inUse.has(name.toLowerCase())) throw new HeliosError("conflict", `Another definition fills ${name}.`);
    const [existing = assetOfTable(catalog, ref)] = assetsNamed(catalog, ref);
    if (existing && !isFree(catalog, existing) && !canEdit(catalog.caller, readProfile(catalog, existing.id)))
      throw new HeliosError("forbidden", `${name} exists. Only stewards and its owners can have it filled.`);
  }
}

/** Gone from the warehouse, or only ever planned. */
const isFree = (catalog: Catalog, { id, status }: Asset): boolean =>
  status === "missing" || (status === "out-of-scope" && isOnlyDeclared(catalog, id));

export function prepareDefinition(catalog: VisibleCatalog, input: z.output<typeof definitionInput>) {
  requireRole(catalog.caller, "viewer", "onboard data");
  const { source: sourceName, destination: destinationName, rawTable: rawName, ...rest } = input;
  const source = resolveUpstream(catalog, sourceName);
  requireOnboarder(catalog, source);
  const destination = warehouseTable(destinationName, "destination");
  const rawTable = rawName
    ? warehouseTable(rawName, "raw table")
    : usualRawTable(source, destination.project);
  const content = { ...rest, owner: resolveOwner(catalog, rest.owner).name, destination, rawTable };
  const baseline = sourceShapeOf(catalog, source);
  checkTargets(catalog, source, content);
  checkContent(source, baseline, content);
  return { source, content, baseline };
}

export function prepareVersion(
  catalog: VisibleCatalog,
  id: number,
  { seen, note, ...rest }: z.output<typeof versionInput>,
) {
  const definition = resolveForChange(catalog, id);
  if (seen !== definition.version)
    throw new HeliosError(
      "stale",
      `Version ${definition.version} was submitted meanwhile. Nothing was overwritten.`,
    );
  const source = resolveUpstream(catalog, endsOf(catalog, definition).source.name);
  const before = definition.content;
  const content = { ...before, ...rest, owner: resolveOwner(catalog, rest.owner).name };
  const baseline = sourceShapeOf(catalog, source);
  checkContent(source, baseline, content);

  // Adding a field, or no longer hashing one, exposes more data than was agreed to.
  const exposure = ({ source, reformat }: DefinitionContent["columns"][number]) =>
    `${reformat === "sha256"} ${source}`;
  const agreed = new Set(before.columns.flatMap((it) => [exposure(it), `true ${it.source}`]));
  if (content.columns.some((column) => !agreed.has(exposure(column)))) {
    requireOnboarder(catalog, source);
    for (const ref of [before.destination, before.rawTable]) requireEquallyRestricted(catalog, source, ref);
  }
  const lost = breaking(crawledChanges(catalog, definition)).flatMap(({ columns }) => columns);
  return { definition, content, baseline, changes: versionChanges(before.columns, content.columns, lost) };
}

export function compatibilityOf(catalog: VisibleCatalog, destinationId: number, changes: SchemaChange[]) {
  return {
    compatible: breaking(changes).length === 0,
    changes: changes.toSorted((a, b) => Number(b.breaks) - Number(a.breaks)),
    affected: affectedBy(catalog, destinationId, changes),
  };
}

export type Compatibility = ReturnType<typeof compatibilityOf>;
