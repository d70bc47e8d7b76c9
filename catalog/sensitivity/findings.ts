// The stewards' lists: columns that look like personal data, and unprotected copies of protected ones.

import { and, count, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { ownerNamed, readProfiles } from "#catalog/inventory";
import { requireRole } from "#catalog/model/caller.ts";
import { columnFinder } from "#catalog/model/column-names.ts";
import type { Catalog } from "#catalog/store";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { filterParam, flagParam } from "#catalog/util/validation.ts";
import { columnFindings, dismissals } from "#db/schema/propagation.ts";
import { exposureIn } from "./claims.ts";
import { describedColumns, originsFor } from "./columns.ts";
import { CATEGORIES, type Category } from "./personal-data.ts";
import { inheritedClaims } from "./store.ts";

export const findingKind = z.enum(columnFindings.kind.enumValues);

export const findingFilter = z.object({
  filter: filterParam.describe("Words that the column's full name must hold"),
  category: z.enum(Object.keys(CATEGORIES) as Category[]).optional(),
});

export const findingsQuery = findingFilter.extend({
  kind: findingKind.default("exposed"),
  dismissed: flagParam,
});

export type FindingsQuery = z.output<typeof findingsQuery>;

export function findingsWhere({ kind, dismissed, filter, category }: FindingsQuery): SQL | undefined {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return and(
    eq(columnFindings.kind, kind),
    eq(columnFindings.dismissed, dismissed),
    category && eq(columnFindings.category, category),
    ...words.map((word) => sql`instr(${columnFindings.name}, ${word})`),
  );
}

/** In order of name, so that a table's columns stay together. */
export function listFindings(catalog: VisibleCatalog, query: FindingsQuery & Paging) {
  requireRole(catalog.caller, "steward", "review sensitive data");
  const { db } = catalog;
  const { offset, limit } = rangeOf(query);
  const rows = db
    .select({ finding: columnFindings, dismissal: dismissals })
    .from(columnFindings)
    .leftJoin(
      dismissals,
      and(
        ...(["assetId", "columnKey", "kind"] as const).map((key) => eq(dismissals[key], columnFindings[key])),
      ),
    )
    .where(findingsWhere(query))
    .orderBy(columnFindings.name)
    .limit(limit)
    .offset(offset)
    .all();

  const profiles = readProfiles(catalog, [...new Set(rows.map(({ finding }) => finding.assetId))]);
  const items = profiles.flatMap(({ id, name, kind, dataset, shortName, owners }) => {
    const find = columnFinder(describedColumns(catalog, id));
    const inherited = inheritedClaims(catalog, id);
    const originOf = originsFor(catalog, id);
    return rows.flatMap(({ finding, dismissal }) => {
      const column = finding.assetId === id && find(finding.path)[0];
      if (!column) return [];
      const exposure = exposureIn(inherited.get(finding.columnKey) ?? []);
      return {
        asset: { name, kind, dataset, shortName },
        owners,
        column: column.path,
        type: column.type,
        description: column.description ?? null,
        category: finding.category,
        looksLike: finding.category ? CATEGORIES[finding.category as Category] : null,
        from: exposure ? originOf(exposure) : null,
        dismissed: dismissal && { by: ownerNamed(catalog, dismissal.author).title, at: dismissal.at },
      };
    });
  });

  const { kind, dismissed, filter, category } = query;
  const all = countsWhere(catalog);
  const counts = filter
    ? countsWhere(catalog, findingsWhere({ kind, dismissed, filter }))
    : all.filter((it) => it.kind === kind && it.dismissed === dismissed);
  const total = sumOf(counts.filter((it) => !category || it.category === category));
  const openOf = (wanted: typeof kind) => sumOf(all.filter((it) => it.kind === wanted && !it.dismissed));
  return {
    ...counted(total, query),
    open: { exposed: openOf("exposed"), personal: openOf("personal") },
    /** The sorts of personal data in the list, whichever of them is chosen. */
    categories: counts.flatMap(({ category, count }) =>
      category ? { category, label: CATEGORIES[category as Category], count } : [],
    ),
    personalTag: catalog.settings.sensitivity.personalTag,
    items,
  };
}

function countsWhere({ db }: Catalog, where?: SQL) {
  const { kind, dismissed, category } = columnFindings;
  return db
    .select({ kind, dismissed, category, count: count() })
    .from(columnFindings)
    .where(where)
    .groupBy(kind, dismissed, category)
    .all();
}

const sumOf = (counts: { count: number }[]) => counts.reduce((sum, { count }) => sum + count, 0);
