import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { resolveOwner } from "#catalog/inventory";
import { requireRole } from "#catalog/model/caller.ts";
import {
  type StoredLink,
  spellingKey,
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
  wholeOf,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { newTerm, type TermChanges, termChanges } from "./input.ts";
import { isLinkHidden, resolveLink, shownLinks } from "./links.ts";
import { canEditTerm, presentTerm, type Term } from "./terms.ts";

export const BLANK_TERM: TermContent = {
  name: "",
  definition: "",
  synonyms: [],
  owner: null,
  links: [],
  dashboard: null,
  removed: false,
};

export async function addTerm(visible: VisibleCatalog, term: z.input<typeof newTerm>): Promise<Term> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "add terms");
  const changes = parseInput(newTerm, term);
  const version = await commitEdits(catalog, () => {
    const content = withChanges(visible, BLANK_TERM, changes);
    return saveVersion(catalog, {
      termId: nextTermId(catalog),
      content,
      author: visible.caller.id,
      undoes: null,
    });
  });
  return presentTerm(visible, version);
}

interface TermEditOptions {
  /** The revision that the editor started from. Others' changes since then are kept. */
  seen?: number;
  /** A later revision whose conflicting changes the editor has seen, and chooses to overwrite. */
  overrules?: number;
}

export async function editTerm(
  visible: VisibleCatalog,
  id: number,
  input: TermChanges,
  { seen, overrules }: TermEditOptions = {},
): Promise<Term> {
  const catalog = wholeOf(visible);
  const version = await commitEdits(catalog, () => {
    const current = editableVersion(visible, id);
    const base = seen === undefined ? current : versionsOf(catalog, id, 1, seen)[0];
    if (!base) throw new HeliosError("invalid", `The term has no revision ${seen}.`);
    const edited = withChanges(visible, base.content, parseInput(termChanges, input));
    const { content, clashes } = merge(base.content, edited, current.content);
    if (clashes.length > 0 && overrules !== current.revision) {
      throw new HeliosError(
        "stale",
        `Someone else changed the ${clashes.join(" and ")} while you were editing.`,
      );
    }
    return saveIfChanged(catalog, current, { content, author: visible.caller.id, undoes: null });
  });
  return presentTerm(visible, version);
}

/** An edit can be undone only while its values are current, so that an undo never discards a later edit. */
export async function undoTermEdit(visible: VisibleCatalog, id: number, revision: number): Promise<Term> {
  const catalog = wholeOf(visible);
  const version = await commitEdits(catalog, () => {
    const current = editableVersion(visible, id);
    const [edit, previous] = versionsOf(catalog, id, 2, revision);
    if (edit?.revision !== revision) throw new HeliosError("not-found", "There is no such edit.");
    const before = previous?.content ?? { ...edit.content, removed: true };
    const { content, clashes } = merge(edit.content, before, current.content);
    if (clashes.length > 0) {
      throw new HeliosError("conflict", "That has been changed again since. Undo the later edit first.");
    }
    return saveIfChanged(catalog, current, { content, author: visible.caller.id, undoes: revision });
  });
  return presentTerm(visible, version);
}

/** `readTerm` for someone about to edit it, who is refused now rather than after typing. */
export function editableTerm(catalog: VisibleCatalog, id: number): Term {
  return presentTerm(catalog, editableVersion(catalog, id));
}

function editableVersion(catalog: VisibleCatalog, id: number): TermVersion {
  requireRole(catalog.caller, "viewer", "edit terms");
  const current = currentVersion(catalog, id);
  if (canEditTerm(catalog, current.content)) return current;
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

export function withChanges(
  catalog: VisibleCatalog,
  base: TermContent,
  changes: z.output<typeof termChanges>,
): TermContent {
  const { name = base.name, synonyms = base.synonyms, owner = base.owner, links } = changes;
  const names = distinctBy([name, ...synonyms], (it) => spellingKey(it));
  return {
    name,
    definition: changes.definition ?? base.definition,
    synonyms: names.slice(1),
    owner: owner === base.owner ? owner : owner ? resolveOwner(catalog, owner).name : null,
    links: links ? linksNamed(catalog, base.links, links) : base.links,
    dashboard: changes.dashboard === undefined ? base.dashboard : changes.dashboard,
    removed: changes.removed ?? base.removed,
  };
}

/** Links that the editor cannot see stay, and so may one whose column has gone. */
function linksNamed(catalog: VisibleCatalog, before: StoredLink[], names: string[]): StoredLink[] {
  const known = new Map(before.map((link) => [shownLinks(catalog, [link])[0]?.name, link]));
  const links = names.map((name) => known.get(name) ?? resolveLink(catalog, name));
  for (const [place, link] of before.entries()) {
    if (isLinkHidden(catalog, link)) links.splice(place, 0, link);
  }
  return distinctBy(links, ({ assetId, column }) => `${assetId}.${column}`);
}

function distinctBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  const keys = items.map(keyOf);
  return items.filter((item, index) => keys.indexOf(keyOf(item)) === index);
}
