// Defining domains in the portal. A dataset joins one by hand through its curated field.
import { eq } from "drizzle-orm";
import type { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import {
  definitionNamed,
  listDatasets,
  listDomains,
  matchesVisibleDataset,
  readDomain,
  resolveOwner,
} from "#catalog/inventory";
import { requireRole } from "#catalog/model/caller.ts";
import { domainDefinition, domainKey } from "#catalog/model/domains.ts";
import { type Catalog, commitEdits, markTablesChanged, recordEdit, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { upsert } from "#db/queries.ts";
import { domains } from "#db/schema/curation.ts";

/** An absent field stays as it is. */
export const domainChanges = domainDefinition.partial();

type Changes = z.input<typeof domainChanges>;

/** It takes over the datasets that labels or edits have already given its name. */
export async function addDomain(visible: VisibleCatalog, input: z.input<typeof domainDefinition>) {
  requireRole(visible.caller, "steward", "add domains");
  const domain = parseInput(domainDefinition, input);
  const key = domainKey(domain.name);
  await regroup(visible, () => {
    requireFreeName(visible, domain.name);
    save(visible, { key, name: domain.name, datasets: [] }, domain);
  });
  return readDomain(visible, key);
}

export async function editDomain(visible: VisibleCatalog, name: string, input: Changes) {
  requireRole(visible.caller, "viewer", "edit domains");
  const changes = parseInput(domainChanges, input);
  const { key } = readDomain(visible, name);
  await regroup(visible, () => {
    const domain = editable(visible, key);
    if (changes.name !== undefined) requireFreeName(visible, changes.name, key);
    save(visible, domain, changes);
  });
  return readDomain(visible, key);
}

/** Datasets that joined by hand leave it. Those whose label names it stay together, as they were before it was defined. */
export async function removeDomain(visible: VisibleCatalog, name: string): Promise<void> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "remove domains");
  await regroup(visible, (datasets) => {
    const { key } = editable(visible, name);
    catalog.db.delete(domains).where(eq(domains.key, key)).run();
    for (const { id, domain } of datasets) {
      if (domain?.key !== key || domain.from !== "edit") continue;
      const by = { author: visible.caller.id, reason: `Removed ${domain.name}` };
      recordEdit(catalog, { assetId: id, column: "", field: "domain", value: null }, by);
    }
  });
}

function editable(catalog: VisibleCatalog, name: string) {
  const domain = readDomain(catalog, name);
  if (domain.definedIn === "configuration")
    throw new HeliosError(
      "conflict",
      `${domain.name} is defined in the configuration file. Change it there.`,
    );
  if (!domain.canEdit)
    throw new HeliosError("forbidden", `Only stewards and the owner of ${domain.name} can edit it.`);
  return domain;
}

function requireFreeName(catalog: VisibleCatalog, name: string, ownKey?: string): void {
  const holder =
    definitionNamed(catalog, name) ??
    (ownKey ? listDomains(catalog).find(({ key }) => key === domainKey(name)) : undefined);
  if (!holder || holder.key === ownKey) return;
  const isFormer = domainKey(holder.name) !== domainKey(name);
  const fault = isFormer
    ? `That was the first name of ${holder.name}`
    : `There is already a domain ${holder.name}`;
  throw new HeliosError("conflict", `${fault}. Choose another name.`);
}

/** `shown` is the domain as the editor sees it. Patterns that they cannot see stay. */
function save(
  visible: VisibleCatalog,
  shown: { key: string; name: string; datasets: string[] },
  changes: Changes,
) {
  const catalog = wholeOf(visible);
  const { key } = shown;
  const stored = definitionNamed(catalog, key);
  const { datasets = shown.datasets, owner } = changes;
  const stray = datasets.find((it) => !shown.datasets.includes(it) && !matchesVisibleDataset(visible, it));
  if (stray) throw new HeliosError("invalid", `No dataset matches "${stray}".`);
  const unseen = stored?.datasets.filter((it) => !shown.datasets.includes(it)) ?? [];
  upsert(catalog.db, domains, ["key"], {
    key,
    name: changes.name ?? shown.name,
    description: changes.description ?? stored?.description ?? "",
    owner: owner === undefined ? (stored?.owner ?? null) : owner ? resolveOwner(catalog, owner).name : null,
    datasets: [...new Set([...datasets, ...unseen])],
    author: visible.caller.id,
    at: catalog.now(),
  });
}

/** Runs `change`, then tells the feed of each dataset whose domain it changed or renamed, hidden or not. */
function regroup(visible: VisibleCatalog, change: (before: ReturnType<typeof listDatasets>) => void) {
  const catalog: Catalog = wholeOf(visible);
  return commitEdits(catalog, () => {
    const before = listDatasets(catalog);
    change(before);
    for (const [at, { id, domain }] of listDatasets(catalog).entries())
      if (domain?.name !== before[at]?.domain?.name) markTablesChanged(catalog, id);
  });
}
