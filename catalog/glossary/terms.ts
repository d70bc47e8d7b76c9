import { isDeepStrictEqual } from "node:util";
import { and, count, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { canEdit, ownerNamed } from "#catalog/inventory";
import { hasRole } from "#catalog/model/caller.ts";
import { changesBetween, type TermContent } from "#catalog/model/terms.ts";
import { asVersion, currentVersion, type TermVersion, versionsOf } from "#catalog/store";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { filterParam, flagParam } from "#catalog/util/validation.ts";
import { terms, termVersions } from "#db/schema/glossary.ts";
import { shownLinks } from "./links.ts";

const EDITS_SHOWN = 100;

export function canEditTerm(catalog: VisibleCatalog, { owner }: TermContent): boolean {
  return canEdit(catalog.caller, { owners: owner ? [ownerNamed(catalog, owner)] : [] });
}

function shownContent(catalog: VisibleCatalog, content: TermContent) {
  return {
    ...content,
    owner: content.owner ? ownerNamed(catalog, content.owner) : null,
    links: shownLinks(catalog, content.links),
  };
}

export function presentTerm(catalog: VisibleCatalog, { termId, content, revision, at }: TermVersion) {
  return {
    id: termId,
    ...shownContent(catalog, content),
    revision,
    updatedAt: at,
    canEdit: canEditTerm(catalog, content),
  };
}

export type Term = ReturnType<typeof presentTerm>;

export function readTerm(catalog: VisibleCatalog, id: number): Term {
  return presentTerm(catalog, currentVersion(catalog, id));
}

export const termsQuery = z.object({ filter: filterParam, removed: flagParam });

/** In alphabetical order. */
export function listTerms(
  catalog: VisibleCatalog,
  { filter, removed, ...paging }: z.output<typeof termsQuery> & Paging,
) {
  const { offset, limit } = rangeOf(paging);
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = and(eq(terms.removed, removed), ...words.map((word) => sql`instr(${terms.words}, ${word})`));
  const total = catalog.db.select({ total: count() }).from(terms).where(chosen).get()?.total ?? 0;
  const rows = catalog.db
    .select({ version: termVersions })
    .from(terms)
    .innerJoin(termVersions, eq(termVersions.revision, terms.revision))
    .where(chosen)
    .orderBy(terms.sortKey)
    .limit(limit)
    .offset(offset)
    .all();
  return {
    ...counted(total, paging),
    canAdd: hasRole(catalog.caller, "steward"),
    items: rows.map(({ version }) => presentTerm(catalog, asVersion(version))),
  };
}

/** Who changed what, newest first. */
export function listTermEdits(
  catalog: VisibleCatalog,
  id: number,
  { limit = EDITS_SHOWN, cursor }: Paging = {},
) {
  const current = currentVersion(catalog, id);
  const mayEdit = canEditTerm(catalog, current.content);
  const versions = versionsOf(catalog, id, limit + 1, cursor);
  const shown = ({ content }: TermVersion) => shownContent(catalog, content);
  const items = versions.slice(0, limit).map((version, index) => {
    const { revision, at, author, undoes, content } = version;
    const previous = versions[index + 1];
    const changes = previous ? changesBetween(shown(previous), shown(version)) : [];
    const stands = changes.every(({ field }) => isDeepStrictEqual(content[field], current.content[field]));
    return {
      ...{ revision, at, author, authorName: ownerNamed(catalog, author).title, undoes },
      created: !previous,
      changes,
      canUndo: mayEdit && changes.length > 0 && stands,
    };
  });
  const next = versions[limit]?.revision;
  return { items, next: next === undefined ? null : String(next) };
}
