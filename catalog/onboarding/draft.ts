// What the wizard starts from: the things to pick, and a first suggestion for one of them.

import { and, count, eq, sql } from "drizzle-orm";
import { hiddenByName, type VisibleCatalog } from "#catalog/access";
import { readProfile } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { idsOf } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { BIGQUERY, fullName } from "#catalog/model/names.ts";
import { snakeCase, suggestMapping } from "#catalog/model/onboarding/mapping.ts";
import { isUpstream } from "#catalog/model/systems.ts";
import { annotatedColumns } from "#catalog/sensitivity";
import { assetFields } from "#catalog/store";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { containsText, inList } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { definitions } from "#db/schema/onboarding.ts";
import { noComparison } from "./input.ts";
import { requireOnboarder, resolveForChange } from "./permissions.ts";
import { resolveUpstream, usualRawTable } from "./proposal.ts";
import { definitionsWhere, endsOf, IS_ACTIVE, sourceShapeOf } from "./store.ts";

function datasetsSeenBy(catalog: VisibleCatalog): Asset[] {
  return catalog.db
    .select(assetFields)
    .from(assets)
    .where(and(sql`kind = 'dataset'`, eq(assets.status, "present")))
    .all();
}

export function listUpstream(catalog: VisibleCatalog, { filter, ...paging }: Paging & { filter: string }) {
  const { offset, limit } = rangeOf(paging);
  const upstream = datasetsSeenBy(catalog).filter(({ namespace }) => isUpstream(namespace));
  const wanted = and(
    inList(assets.datasetId, idsOf(upstream)),
    sql`${assets.kind} <> 'dataset'`,
    eq(assets.status, "present"),
    containsText(assets.name, filter),
  );
  const isOnboarded = sql`exists (select 1 from ${definitions} where source_id = assets.id and ${IS_ACTIVE})`;
  const items = catalog.db
    .select({ ...assetFields, isOnboarded: isOnboarded.mapWith(Boolean) })
    .from(assets)
    .where(wanted)
    .orderBy(assets.name)
    .limit(limit)
    .offset(offset)
    .all();
  return {
    ...counted(catalog.db.select({ all: count() }).from(assets).where(wanted).get()?.all ?? 0, paging),
    items,
  };
}

/** Where the last definition went or, failing that, a dataset that is named for staging. */
function usualPlace(catalog: VisibleCatalog) {
  const latest = sql`${definitions.id} = (select max(id) from ${definitions})`;
  const last = definitionsWhere(catalog, latest)[0]?.content.destination;
  if (last && !hiddenByName(catalog)(last)) return last;
  const datasets = datasetsSeenBy(catalog).filter(({ namespace }) => namespace === BIGQUERY);
  const staging = datasets.find(({ dataset }) => /^(stg|staging)/i.test(dataset));
  return staging ?? (datasets[0] && { project: datasets[0].project, dataset: "staging" });
}

function sourceOffer(catalog: VisibleCatalog, source: Asset) {
  const { fields, primaryKey } = sourceShapeOf(catalog, source);
  const notes = new Map(annotatedColumns(catalog, source.id).map((column) => [column.path, column]));
  return {
    source,
    primaryKey,
    fields: fields.map((field) => ({ ...field, tags: notes.get(field.path)?.tags ?? [] })),
  };
}

export function draftDefinition(catalog: VisibleCatalog, name: string) {
  const { caller } = catalog;
  requireRole(caller, "viewer", "onboard data");
  const source = resolveUpstream(catalog, name);
  requireOnboarder(catalog, source);
  const offer = sourceOffer(catalog, source);
  const { owners, description } = readProfile(catalog, source.id);
  const place = usualPlace(catalog);
  const table = `stg_${snakeCase(source.project || source.dataset)}__${snakeCase(source.shortName)}`;
  return {
    ...offer,
    destination: place ? fullName({ ...place, table }) : "",
    rawTable: place ? fullName(usualRawTable(source, place.project)) : "",
    content: {
      owner: owners[0]?.name ?? (caller.id.includes("@") ? caller.id : ""),
      description: description ?? "",
      columns: suggestMapping(offer.fields),
      compare: noComparison,
    },
    existing: null as { id: number; version: number } | null,
  };
}

export type Draft = ReturnType<typeof draftDefinition>;

/** The current version, without the columns whose fields the source has lost. */
export function draftVersion(catalog: VisibleCatalog, id: number): Draft {
  const definition = resolveForChange(catalog, id);
  const offer = sourceOffer(catalog, resolveUpstream(catalog, endsOf(catalog, definition).source.name));
  const { destination, rawTable, ...content } = definition.content;
  const paths = new Set(offer.fields.map(({ path }) => path));
  return {
    ...offer,
    destination: fullName(destination),
    rawTable: fullName(rawTable),
    content: { ...content, columns: content.columns.filter(({ source }) => paths.has(source)) },
    existing: { id, version: definition.version },
  };
}
