import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import type { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { editsOf } from "#catalog/curation";
import { resolveOwner } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { assetById, commitEdits, recordEdit, wake, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { someOf } from "#catalog/util/format.ts";
import { definitionMeasures, definitions, definitionVersions } from "#db/schema/onboarding.ts";
import { dbtModel } from "./dbt-model.ts";
import { breaking, sentenceOf } from "./evolution/change.ts";
import type { definitionInput, versionInput } from "./input.ts";
import { declareDestination, storeDefinitionLineage } from "./lineage.ts";
import { compatibilityOf, prepareDefinition, prepareVersion, refusal } from "./proposal.ts";
import { EDIT_REASON, liftRetirement } from "./retire.ts";
import { type Definition, type DefinitionContent, type DefinitionVersion, definitionById } from "./store.ts";
import { queueCall } from "./webhook/calls.ts";

type DefinitionInput = z.output<typeof definitionInput>;
type VersionInput = z.output<typeof versionInput>;

/** Refuses whatever submitting would, and stores nothing. */
export function previewDefinition(catalog: VisibleCatalog, input: DefinitionInput) {
  return { dbt: dbtModel(prepareDefinition(catalog, input)) };
}

export async function addDefinition(visible: VisibleCatalog, input: DefinitionInput) {
  const catalog = wholeOf(visible);
  const { db } = catalog;
  const id = await commitEdits(catalog, () => {
    const { source, ...version } = prepareDefinition(visible, input);
    const destinationId = declareDestination(catalog, version);
    const { id } = db
      .insert(definitions)
      .values({
        sourceId: source.id,
        destinationId,
        version: 1,
        createdBy: visible.caller.id,
        createdAt: catalog.now(),
      })
      .returning()
      .get();
    liftRetirement(visible, destinationId);
    curateDestination(visible, destinationId, version.content);
    storeVersion(visible, { ...version, definitionId: id, version: 1, note: "" });
    return id;
  });
  wake(catalog, "alerts");
  return { id, version: 1 };
}

/** Says whether the version is backward compatible and what it reaches, and stores nothing. */
export function previewVersion(catalog: VisibleCatalog, id: number, input: VersionInput) {
  const { definition, changes, ...version } = prepareVersion(catalog, id, input);
  return { ...compatibilityOf(catalog, definition.destinationId, changes), dbt: dbtModel(version) };
}

export async function addVersion(visible: VisibleCatalog, id: number, input: VersionInput) {
  const catalog = wholeOf(visible);
  const added = await commitEdits(catalog, () => {
    const { definition, changes, content, baseline } = prepareVersion(visible, id, input);
    const verdict = compatibilityOf(visible, definition.destinationId, changes);
    if (!verdict.compatible) {
      const reached = verdict.affected.items.slice(1).map(({ name }) => name);
      const faults = breaking(changes).map(sentenceOf);
      if (reached.length > 0) faults.push(`It would reach ${someOf(reached, 10)}.`);
      throw refusal("conflict", "This version is not backward compatible.", faults);
    }
    const asStored = (value: unknown) => JSON.parse(JSON.stringify(value));
    if (isDeepStrictEqual(asStored([content, baseline]), [definition.content, definition.baseline]))
      throw new HeliosError("conflict", `Nothing differs from version ${definition.version}.`);

    const version = definition.version + 1;
    catalog.db.update(definitions).set({ version }).where(eq(definitions.id, id)).run();
    if (!isDeepStrictEqual(content.compare, definition.content.compare))
      catalog.db.delete(definitionMeasures).where(eq(definitionMeasures.definitionId, id)).run();
    declareDestination(catalog, { content, baseline });
    curateDestination(visible, definition.destinationId, content, definition.content);
    storeVersion(visible, { definitionId: id, version, note: input.note, content, baseline });
    return { id, version, ...verdict };
  });
  wake(catalog, "alerts");
  return added;
}

/**
 * Stored as edits, so that they survive the crawl that finds the table. Fields that a version does not set keep
 * people's edits.
 */
function curateDestination(
  visible: VisibleCatalog,
  id: number,
  now: DefinitionContent,
  before?: DefinitionContent,
): void {
  const catalog = wholeOf(visible);
  const replacing = (former: string) =>
    former === now.owner
      ? {}
      : { addOwners: [now.owner], removeOwners: [resolveOwner(catalog, former).name] };
  const changes = {
    ...(before ? replacing(before.owner) : { owners: [now.owner] }),
    description: now.description === (before?.description ?? "") ? undefined : now.description,
  };
  for (const edit of editsOf(catalog, assetById(catalog, id) as Asset, changes))
    recordEdit(catalog, edit, { author: visible.caller.id, reason: EDIT_REASON });
}

function storeVersion(visible: VisibleCatalog, version: Omit<DefinitionVersion, "author" | "at">): void {
  const catalog = wholeOf(visible);
  catalog.db
    .insert(definitionVersions)
    .values({ ...version, author: visible.caller.id, at: catalog.now() })
    .run();
  const definition = definitionById(catalog, version.definitionId) as Definition;
  storeDefinitionLineage(catalog, definition);
  queueCall(catalog, definition, version.version === 1 ? "created" : "changed");
}
