import { and, desc, eq, not, or } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import { isRestrictedFromAny, shownText, type VisibleCatalog } from "#catalog/access";
import { ownerNamed, readProfile } from "#catalog/inventory";
import { fullName } from "#catalog/model/names.ts";
import type { Catalog } from "#catalog/store";
import { counted, type Paging, rangeOf, sliceOf } from "#catalog/util/paging.ts";
import { filterParam, flagParam } from "#catalog/util/validation.ts";
import { containsText, inList } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { definitions, definitionVersions } from "#db/schema/onboarding.ts";
import { dbtModel } from "./dbt-model.ts";
import { breaking } from "./evolution/change.ts";
import { crawledChanges } from "./evolution/source-changes.ts";
import { versionChanges } from "./evolution/version-changes.ts";
import { compareWithWarehouse, lastMeasure, whyUncrawled } from "./gaps.ts";
import { isMaintainer, maySee, resolveDefinition } from "./permissions.ts";
import { compatibilityOf } from "./proposal.ts";
import {
  type Definition,
  type DefinitionVersion,
  definitionById,
  definitionsWhere,
  endsOf,
  IS_ACTIVE,
  takenFields,
} from "./store.ts";
import { latestCall } from "./webhook/calls.ts";

export type DefinitionState = "broken" | "uncrawled" | "differs" | "waiting" | "flowing" | "retired";

function stateOf(catalog: Catalog, definition: Definition): DefinitionState {
  if (definition.retirement) return "retired";
  if (breaking(crawledChanges(catalog, definition)).length > 0) return "broken";
  if (whyUncrawled(catalog, definition)) return "uncrawled";
  const { hasArrived, gaps } = compareWithWarehouse(catalog, definition);
  return gaps.length > 0 ? "differs" : hasArrived ? "flowing" : "waiting";
}

function summarise(catalog: Catalog, definition: Definition) {
  const { id, version, createdAt, destinationId } = definition;
  const { owners } = readProfile(catalog, destinationId);
  return {
    id,
    version,
    createdAt,
    owners,
    state: stateOf(catalog, definition),
    ...endsOf(catalog, definition),
  };
}

export type DefinitionSummary = ReturnType<typeof summarise>;

export const definitionFilter = z.object({
  retired: flagParam,
  filter: filterParam.describe("Part of either name"),
});

/** Newest first. */
export function listDefinitions(
  catalog: VisibleCatalog,
  { retired, filter, ...paging }: Paging & z.output<typeof definitionFilter>,
) {
  const [source, destination] = [alias(assets, "source"), alias(assets, "destination")];
  const isOpen = !isRestrictedFromAny(catalog);
  const ids = catalog.db
    .select({ id: definitions.id })
    .from(definitions)
    .innerJoin(source, eq(source.id, definitions.sourceId))
    .innerJoin(destination, eq(destination.id, definitions.destinationId))
    .where(
      and(
        retired ? not(IS_ACTIVE) : IS_ACTIVE,
        or(containsText(source.name, filter), containsText(destination.name, filter)),
      ),
    )
    .orderBy(desc(definitions.id))
    .all()
    .map(({ id }) => id)
    .filter((id) => isOpen || maySee(catalog, definitionById(catalog, id) as Definition));
  const list = sliceOf(ids, paging);
  const page = definitionsWhere(catalog, inList(definitions.id, list.items)).reverse();
  return { ...list, items: page.map((definition) => summarise(catalog, definition)) };
}

/** Those that an asset, which the caller may see, is the source or the destination of. */
export function definitionsOfAsset(catalog: VisibleCatalog, assetId: number): DefinitionSummary[] {
  if (!catalog.db.$prepare("select 1 from definitions").get()) return [];
  const isEnd = or(eq(definitions.sourceId, assetId), eq(definitions.destinationId, assetId));
  return definitionsWhere(catalog, and(isEnd, IS_ACTIVE))
    .filter((definition) => maySee(catalog, definition))
    .map((definition) => summarise(catalog, definition));
}

export function describeDefinition(catalog: VisibleCatalog, id: number) {
  const definition = resolveDefinition(catalog, id);
  const { content, baseline, retirement, destinationId } = definition;
  const taken = new Set(content.columns.map(({ source }) => source));
  const call = latestCall(catalog, id);
  return {
    ...summarise(catalog, definition),
    rawTable: fullName(content.rawTable),
    owner: content.owner,
    description: content.description,
    columns: takenFields(definition).map(({ column, field }) => ({ ...column, sourceType: field.type })),
    omitted: baseline.fields.filter(({ path }) => !taken.has(path)).map(({ path }) => path),
    compare: content.compare,
    retirement: retirement && { ...retirement, reason: shownText(catalog, retirement.reason) },
    sourceChanges: compatibilityOf(
      catalog,
      destinationId,
      retirement ? [] : crawledChanges(catalog, definition),
    ),
    gaps: retirement ? [] : compareWithWarehouse(catalog, definition).gaps,
    whyUncrawled: (!retirement && whyUncrawled(catalog, definition)) || null,
    measured: lastMeasure(catalog, id),
    dbt: dbtModel(definition),
    hasWebhook: catalog.settings.onboarding.webhook !== undefined,
    lastCall: call ? { event: call.event, at: call.at, status: call.status, problem: call.problem } : null,
    canChange: isMaintainer(catalog, definition),
  };
}

export type DefinitionDetail = ReturnType<typeof describeDefinition>;

/** Newest first, each with what it changed. */
export function listVersions(catalog: VisibleCatalog, id: number, paging: Paging) {
  const { offset, limit } = rangeOf(paging);
  const total = resolveDefinition(catalog, id).version;
  const rows = catalog.db
    .select()
    .from(definitionVersions)
    .where(eq(definitionVersions.definitionId, id))
    .orderBy(desc(definitionVersions.version))
    .limit(limit + 1)
    .offset(offset)
    .all() as DefinitionVersion[];
  const items = rows.slice(0, limit).map(({ version, author, at, note, content }, index) => {
    const before = rows[index + 1]?.content.columns ?? content.columns;
    const { owner, description, columns, compare } = content;
    return {
      version,
      author: ownerNamed(catalog, author).title,
      at,
      note: shownText(catalog, note),
      changes: versionChanges(before, columns),
      content: { owner, description, columns, compare },
    };
  });
  return { ...counted(total, paging), items };
}
