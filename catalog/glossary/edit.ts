import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { ownerNamed } from "#catalog/inventory";
import { type Caller, requireRole } from "#catalog/model/caller.ts";
import {
  nameKey,
  type StoredLink,
  TERM_FIELDS,
  type TermContent,
  type TermField,
} from "#catalog/model/terms.ts";
import {
  type Catalog,
  commitEdits,
  currentVersion,
  nextTermId,
  saveVersion,
  type TermVersion,
  versionsOf,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { newTerm, type TermChanges, termChanges } from "./input.ts";
import { isLinkHidden, resolveLink, shownLinks } from "./links.ts";
import { canEditTerm, presentTerm, type Term } from "./terms.ts";

const BLANK: TermContent = {
  name: "",
  definition: "",
  synonyms: [],
  owner: null,
  links: [],
  dashboard: null,
  removed: false,
};

export async function addTerm(
  catalog: Catalog,
  caller: Caller,
  term: z.input<typeof newTerm>,
): Promise<Term> {
  requireRole(caller, "steward", "add terms");
  const changes = parseInput(newTerm, term);
  const version = await commitEdits(catalog, () => {
    const content = withChanges(catalog, caller, BLANK, changes);
    return saveVersion(catalog, { termId: nextTermId(catalog), content, author: caller.id, undoes: null });
  });
  return presentTerm(catalog, caller, version);
}

interface TermEditOptions {
  /** The revision that the editor started from. Others' changes since then are kept. */
  seen?: number;
  /** A later revision that the editor has been shown, and whose rival changes they choose to replace. */
  overrules?: number;
}

export async function editTerm(
  catalog: Catalog,
  caller: Caller,
  id: number,
  input: TermChanges,
  { seen, overrules }: TermEditOptions = {},
): Promise<Term> {
  const version = await commitEdits(catalog, () => {
    const current = editableVersion(catalog, caller, id);
    const base = seen === undefined ? current : versionsOf(catalog, id, 1, seen)[0];
    if (!base) throw new HeliosError("invalid", `The term has no revision ${seen}.`);
    const edited = withChanges(catalog, caller, base.content, parseInput(termChanges, input));
    const { content, clashes } = merge(base.content, edited, current.content);
    if (clashes.length > 0 && overrules !== current.revision) {
      throw new HeliosError(
        "stale",
        `Someone else changed the ${clashes.join(" and ")} while you were editing.`,
      );
    }
    return saveIfChanged(catalog, current, { content, author: caller.id, undoes: null });
  });
  return presentTerm(catalog, caller, version);
}

/** An edit can be undone while what it wrote stands, so undoing never discards a later one. */
export async function undoTermEdit(
  catalog: Catalog,
  caller: Caller,
  id: number,
  revision: number,
): Promise<Term> {
  const version = await commitEdits(catalog, () => {
    const current = editableVersion(catalog, caller, id);
    const [edit, previous] = versionsOf(catalog, id, 2, revision);
    if (edit?.revision !== revision) throw new HeliosError("not-found", "There is no such edit.");
    const before = previous?.content ?? { ...edit.content, removed: true };
    const { content, clashes } = merge(edit.content, before, current.content);
    if (clashes.length > 0) {
      throw new HeliosError("conflict", "That has been changed again since. Undo the later edit first.");
    }
    return saveIfChanged(catalog, current, { content, author: caller.id, undoes: revision });
  });
  return presentTerm(catalog, caller, version);
}

/** `readTerm` for someone about to edit it, who is refused now rather than after typing. */
export function editableTerm(catalog: Catalog, caller: Caller, id: number): Term {
  return presentTerm(catalog, caller, editableVersion(catalog, caller, id));
}

function editableVersion(catalog: Catalog, caller: Caller, id: number): TermVersion {
  requireRole(caller, "viewer", "edit terms");
  const current = currentVersion(catalog, id);
  if (canEditTerm(catalog, caller, current.content)) return current;
  throw new HeliosError("forbidden", `Only stewards and the owner of "${current.content.name}" can edit it.`);
}

function saveIfChanged(
  catalog: Catalog,
  current: TermVersion,
  draft: Pick<TermVersion, "content" | "author" | "undoes">,
) {
  if (isDeepStrictEqual(draft.content, current.content)) return current;
  return saveVersion(catalog, { ...draft, termId: current.termId });
}

/** Carries the fields that differ between `base` and `edited` over to `current`. */
function merge(base: TermContent, edited: TermContent, current: TermContent) {
  const differs = (a: TermContent, b: TermContent) => (field: TermField) =>
    !isDeepStrictEqual(a[field], b[field]);
  const changed = TERM_FIELDS.filter(differs(base, edited));
  return {
    content: { ...current, ...Object.fromEntries(changed.map((field) => [field, edited[field]])) },
    clashes: changed.filter(differs(base, current)).filter(differs(edited, current)),
  };
}

function withChanges(
  catalog: Catalog,
  caller: Caller,
  base: TermContent,
  changes: z.output<typeof termChanges>,
): TermContent {
  const { name = base.name, synonyms = base.synonyms, owner = base.owner, links } = changes;
  const names = distinctBy([name, ...synonyms], nameKey);
  return {
    name,
    definition: changes.definition ?? base.definition,
    synonyms: names.slice(1),
    owner: owner ? ownerNamed(catalog, owner).name : null,
    links: links ? linksNamed(catalog, caller, base.links, links) : base.links,
    dashboard: changes.dashboard === undefined ? base.dashboard : changes.dashboard,
    removed: changes.removed ?? base.removed,
  };
}

/** Links that the editor cannot see stay, and so may one whose column has gone. */
function linksNamed(catalog: Catalog, caller: Caller, before: StoredLink[], names: string[]): StoredLink[] {
  const known = new Map(before.map((link) => [shownLinks(catalog, caller, [link])[0]?.name, link]));
  const links = names.map((name) => known.get(name) ?? resolveLink(catalog, caller, name));
  for (const [place, link] of before.entries()) {
    if (isLinkHidden(catalog, caller, link)) links.splice(place, 0, link);
  }
  return distinctBy(links, ({ assetId, column }) => `${assetId}.${column}`);
}

function distinctBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  const keys = items.map(keyOf);
  return items.filter((item, index) => keys.indexOf(keyOf(item)) === index);
}
