// Reads and writes of terms. Callers check permissions.
import { isDeepStrictEqual } from "node:util";
import { and, desc, eq, lte } from "drizzle-orm";
import { namedBy, nameKey, spellingKey, type TermContent, type TermField } from "#catalog/model/terms.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { highest, inListParam, listOf, preparedFor, upsert } from "#db/queries.ts";
import { termAssets, termNames, terms, termVersions } from "#db/schema/glossary.ts";
import type { Catalog } from "./catalog.ts";
import { markChanged } from "./feed.ts";

export type TermVersion = Omit<typeof termVersions.$inferSelect, "content"> & { content: TermContent };

export const asVersion = (row: typeof termVersions.$inferSelect) => row as TermVersion;

/** Newest first. */
export function versionsOf({ db }: Catalog, termId: number, limit: number, upTo?: number): TermVersion[] {
  return db
    .select()
    .from(termVersions)
    .where(
      and(eq(termVersions.termId, termId), upTo === undefined ? undefined : lte(termVersions.revision, upTo)),
    )
    .orderBy(desc(termVersions.revision))
    .limit(limit)
    .all()
    .map(asVersion);
}

export function currentVersion(catalog: Catalog, termId: number): TermVersion {
  const [version] = Number.isInteger(termId) ? versionsOf(catalog, termId, 1) : [];
  if (!version) throw new HeliosError("not-found", "The glossary has no such term.");
  return version;
}

/** In alphabetical order, without the removed ones. */
export function currentTerms({ db }: Catalog): TermVersion[] {
  return db
    .select({ version: termVersions })
    .from(terms)
    .innerJoin(termVersions, eq(termVersions.revision, terms.revision))
    .where(eq(terms.removed, false))
    .orderBy(terms.sortKey)
    .all()
    .map(({ version }) => asVersion(version));
}

/** Whoever last changed this field of the term. */
export function lastEditorOf(catalog: Catalog, termId: number, field: TermField): string | undefined {
  const versions = versionsOf(catalog, termId, -1);
  const differs = (at: number) =>
    !isDeepStrictEqual(versions[at]?.content[field], versions[at + 1]?.content[field]);
  return versions.find((_, at) => differs(at))?.author;
}

export function nextTermId({ db }: Catalog): number {
  return (highest(db, terms.id) ?? 0) + 1;
}

/** The one way in which a term changes. Call it inside a transaction. */
export function saveVersion(
  catalog: Catalog,
  draft: Pick<TermVersion, "termId" | "content" | "author" | "undoes">,
): TermVersion {
  const { db } = catalog;
  const { termId, content } = draft;
  const { name, synonyms, owner, definition, removed } = content;
  if (!removed) requireFreeName(catalog, termId, name);
  const version = asVersion(
    db
      .insert(termVersions)
      .values({ ...draft, at: catalog.now() })
      .returning()
      .get(),
  );
  const summary = {
    revision: version.revision,
    sortKey: nameKey(name),
    words: [name, ...synonyms, owner, definition].join("\n").toLowerCase(),
    removed,
  };
  upsert(db, terms, ["id"], { id: termId, ...summary });

  db.delete(termNames).where(eq(termNames.termId, termId)).run();
  const unlinked = db.delete(termAssets).where(eq(termAssets.termId, termId)).returning().all();
  for (const { assetId } of [...unlinked, ...content.links]) markChanged(catalog, assetId);
  if (removed) return version;

  const names = [name, ...synonyms].map((text, index) => ({
    key: nameKey(text),
    termId,
    isSynonym: index > 0,
  }));
  db.insert(termNames).values(names).onConflictDoNothing().run();
  for (const { assetId } of content.links)
    db.insert(termAssets).values({ assetId, termId }).onConflictDoNothing().run();
  return version;
}

/** A term as an import has planned it. `base` is absent for a new one. */
export interface TermEdit {
  base: TermVersion | undefined;
  content: TermContent;
}

export function recordTermEdit(catalog: Catalog, { base, content }: TermEdit, author: string): void {
  if (base && currentVersion(catalog, base.termId).revision !== base.revision)
    throw new HeliosError("stale", `Someone else has changed the term "${content.name}" in the meantime.`);
  saveVersion(catalog, { termId: base?.termId ?? nextTermId(catalog), content, author, undoes: null });
}

/** Synonyms may be shared, as "revenue" is by gross and net revenue. Names may not. */
function requireFreeName(catalog: Catalog, termId: number, name: string): void {
  const holder = termNamed(catalog, name);
  if (!holder || holder.termId === termId) return;
  throw new HeliosError("conflict", `The glossary already has the term "${holder.content.name}".`);
}

const statements = preparedFor((db) => ({
  withKeys: db
    .select()
    .from(termNames)
    .where(inListParam(termNames.key, "keys"))
    .orderBy(termNames.isSynonym, termNames.termId),
  pointingAt: db
    .select({ assetId: termAssets.assetId, version: termVersions })
    .from(termAssets)
    .innerJoin(terms, eq(terms.id, termAssets.termId))
    .innerJoin(termVersions, eq(termVersions.revision, terms.revision))
    .where(inListParam(termAssets.assetId, "ids"))
    .orderBy(terms.sortKey),
}));

/** Gives the terms that each of these phrases names. Of those that share a synonym, one so named comes first. */
export function termFinder(catalog: Catalog, phrases: string[]): (phrase: string) => TermVersion[] {
  const found = statements(catalog.db).withKeys.all({ keys: listOf(phrases.map(nameKey)) });
  if (found.length === 0) return () => [];
  return (phrase) => {
    const key = nameKey(phrase);
    const terms = found.flatMap((name) => (name.key === key ? currentVersion(catalog, name.termId) : []));
    return namedBy(phrase, terms, ({ content }) => [content.name, ...content.synonyms]);
  };
}

export const termNamed = (catalog: Catalog, name: string): TermVersion | undefined =>
  termFinder(catalog, [name])(name).find(({ content }) => spellingKey(content.name) === spellingKey(name));

export function termsPointingAt({ db }: Catalog, assetIds: readonly number[]) {
  const rows = statements(db).pointingAt.all({ ids: listOf(assetIds) });
  return rows.map(({ assetId, version }) => ({ assetId, ...asVersion(version) }));
}

/** By asset, the names and synonyms of its terms. */
export function termNamesOf(catalog: Catalog, assetIds: readonly number[]): Map<number, string[]> {
  const names = new Map<number, string[]>();
  for (const { assetId, content } of termsPointingAt(catalog, assetIds)) {
    names.set(assetId, [...(names.get(assetId) ?? []), content.name, ...content.synonyms]);
  }
  return names;
}

export function termsOfAsset(catalog: Catalog, assetId: number) {
  return termsPointingAt(catalog, [assetId]).map(({ termId, content: { name, links } }) => ({
    id: termId,
    name,
    columns: links.flatMap((link) => (link.assetId === assetId && link.column ? link.column : [])),
  }));
}
