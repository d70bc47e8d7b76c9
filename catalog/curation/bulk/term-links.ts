// The column "terms": a link belongs to its term, so the rows of a file add up to one edit of each term.
import { sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { BLANK_TERM, canEditTerm, MAX_LINKS, termChanges } from "#catalog/glossary";
import type { Asset } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { columnKeyIn } from "#catalog/model/column-names.ts";
import { type StoredLink, spellingKey } from "#catalog/model/terms.ts";
import {
  type Catalog,
  lastEditorOf,
  type TermEdit,
  termFinder,
  termNamed,
  termsPointingAt,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { splitList } from "#catalog/util/split-list.ts";
import { parseInput } from "#catalog/util/validation.ts";
import type { Subject } from "./cells.ts";

function pointsAt(asset: Asset, column: { path: string } | undefined) {
  const keyOf = columnKeyIn(asset.namespace);
  return (link: StoredLink) =>
    link.assetId === asset.id && keyOf(link.column ?? "") === keyOf(column?.path ?? "");
}

/** Gives the names of the terms that link to one of these assets, or to a column of it. */
export function linkedTerms(catalog: Catalog, assetIds: number[]) {
  const byAsset = groupBy(termsPointingAt(catalog, assetIds).map((term) => [term.assetId, term]));
  return (asset: Asset, column?: { path: string }): string[] =>
    byAsset
      .get(asset.id)
      ?.flatMap(({ content }) => (content.links.some(pointsAt(asset, column)) ? content.name : [])) ?? [];
}

export class TermLinks {
  private readonly drafts = new Map<string, TermEdit>();
  private readonly changed = new Set<TermEdit>();
  private everLinked: Set<number> | undefined;

  constructor(private readonly catalog: VisibleCatalog) {}

  get edits(): TermEdit[] {
    return [...this.changed];
  }

  wasEverLinked(assetId: number): boolean {
    const all = sql`select distinct value ->> 'assetId' from term_versions, json_each(content, '$.links')`;
    this.everLinked ??= new Set(this.catalog.db.values<[number]>(all).flat());
    return this.everLinked.has(assetId);
  }

  /** Whether the caller was the last to change the links of each of the subject's terms. */
  areOwn({ terms }: Subject): boolean {
    const editors = terms.map((name) =>
      lastEditorOf(this.catalog, this.draftOf(name).base?.termId ?? 0, "links"),
    );
    return editors.length > 0 && editors.every((editor) => editor === this.catalog.caller.id);
  }

  /** Makes the terms in the cell the subject's only ones, and gives their names, unless that changes nothing. */
  relink({ asset, column, terms }: Subject, cell: string): string[] | undefined {
    // A name may hold a comma, so a line is split only if it is no term's name.
    const lines = cell.split(/[\r\n]+/).map((line) => line.trim());
    const names = lines.flatMap((line) => (termNamed(this.catalog, line) ? line : splitList(line)));
    const wanted = new Set(names.map((name) => this.draftOf(name)));
    const linked = new Set(terms.map((name) => this.draftOf(name)));
    const differing = [...wanted, ...linked].filter((term) => wanted.has(term) !== linked.has(term));
    for (const term of differing) {
      const { name, links } = term.content;
      if (!term.base) requireRole(this.catalog.caller, "steward", "add terms");
      if (!canEditTerm(this.catalog, term.content))
        throw new HeliosError("forbidden", `Only stewards and the owner of "${name}" can edit it.`);
      const others = links.filter((link) => !pointsAt(asset, column)(link));
      if (wanted.has(term) && others.push({ assetId: asset.id, column: column?.path ?? null }) > MAX_LINKS)
        throw new HeliosError(
          "invalid",
          `"${name}" would have over ${MAX_LINKS} links. Make it a tag instead.`,
        );
      term.content = { ...term.content, links: others };
      this.changed.add(term);
    }
    return differing.length > 0 ? [...wanted].map(({ content }) => content.name) : undefined;
  }

  /** By its name, or else by a synonym that only it has. Any other name makes a new term. */
  private draftOf(typed: string): TermEdit {
    const similar = termFinder(this.catalog, [typed])(typed);
    const base = termNamed(this.catalog, typed) ?? (similar.length === 1 ? similar[0] : undefined);
    const content = base?.content ?? {
      ...BLANK_TERM,
      name: parseInput(termChanges, { name: typed }).name ?? "",
    };
    const key = base ? String(base.termId) : ` ${spellingKey(content.name)}`;
    if (!this.drafts.has(key)) this.drafts.set(key, { base, content });
    return this.drafts.get(key) as TermEdit;
  }
}
