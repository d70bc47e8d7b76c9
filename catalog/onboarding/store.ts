import { and, eq, isNull, type SQL } from "drizzle-orm";
import type { z } from "zod";
import type { Asset } from "#catalog/model/asset.ts";
import type { EventSchema } from "#catalog/model/facts.ts";
import type { TableRef } from "#catalog/model/names.ts";
import type { SourceField } from "#catalog/model/onboarding/mapping.ts";
import { schemeOf, type UpstreamScheme } from "#catalog/model/systems.ts";
import { assetById, type Catalog, crawledColumns, crawledFacts } from "#catalog/store";
import { assets, records } from "#db/schema/inventory.ts";
import { definitions, definitionVersions } from "#db/schema/onboarding.ts";
import type { contentInput } from "./input.ts";
import { sourceFields } from "./source-fields.ts";

/** The ingestion tool fills `rawTable`, from which the staging model builds `destination`. */
export type DefinitionContent = z.output<typeof contentInput> & { destination: TableRef; rawTable: TableRef };

/** What a source offers at one moment. */
export interface SourceShape {
  fields: SourceField[];
  primaryKey: string[];
  eventSchema?: EventSchema;
}

export interface DefinitionVersion
  extends Omit<typeof definitionVersions.$inferSelect, "content" | "baseline"> {
  content: DefinitionContent;
  baseline: SourceShape;
}

/** With its current version. */
export type Definition = typeof definitions.$inferSelect & Pick<DefinitionVersion, "content" | "baseline">;

export const refOf = ({ namespace, project, dataset, shortName }: Asset): TableRef => ({
  namespace,
  project,
  dataset,
  table: shortName,
});

export function sourceShapeOf(catalog: Catalog, source: Asset): SourceShape {
  const { primaryKey = [], eventSchema } = crawledFacts(catalog, source.id);
  const fields = sourceFields(
    schemeOf(source.namespace) as UpstreamScheme,
    crawledColumns(catalog, source.id),
  );
  return { fields, primaryKey, eventSchema };
}

export function endsOf(catalog: Catalog, { sourceId, destinationId }: Definition) {
  return {
    source: assetById(catalog, sourceId) as Asset,
    destination: assetById(catalog, destinationId) as Asset,
  };
}

export function definitionsWhere({ db }: Catalog, condition: SQL | undefined): Definition[] {
  const { content, baseline, definitionId, version } = definitionVersions;
  return db
    .select({ row: definitions, content, baseline })
    .from(definitions)
    .innerJoin(definitionVersions, and(eq(definitionId, definitions.id), eq(version, definitions.version)))
    .where(condition)
    .orderBy(definitions.id)
    .all()
    .map(({ row, ...current }) => ({ ...row, ...current }) as Definition);
}

export const IS_ACTIVE = isNull(definitions.retirement);

export const activeDefinitions = (catalog: Catalog): Definition[] => definitionsWhere(catalog, IS_ACTIVE);

export function activeDefinitionIds({ db }: Catalog): number[] {
  const rows = db.select({ id: definitions.id }).from(definitions).where(IS_ACTIVE).orderBy(definitions.id);
  return rows.all().map(({ id }) => id);
}

export function isDatasetFilled({ db }: Catalog, datasetId: number): boolean {
  const filling = db
    .select({ id: definitions.id })
    .from(definitions)
    .innerJoin(assets, eq(assets.id, definitions.destinationId))
    .where(and(IS_ACTIVE, eq(assets.datasetId, datasetId)));
  return filling.get() !== undefined;
}

export const definitionById = (catalog: Catalog, id: number): Definition | undefined =>
  definitionsWhere(catalog, eq(definitions.id, id))[0];

export function versionOf({ db }: Catalog, id: number, version: number): DefinitionVersion | undefined {
  return db
    .select()
    .from(definitionVersions)
    .where(and(eq(definitionVersions.definitionId, id), eq(definitionVersions.version, version)))
    .get() as DefinitionVersion | undefined;
}

export function takenFields({ content, baseline }: Pick<DefinitionVersion, "content" | "baseline">) {
  const byPath = new Map(baseline.fields.map((field) => [field.path, field]));
  return content.columns.map((column) => {
    const field = byPath.get(column.source) as SourceField;
    return { column, field, isUnchanged: !column.reformat && column.type === field.arrivesAs };
  });
}

/** The configured source whose facts the asset shows. */
export function sourceOfAsset({ db }: Catalog, id: number): string | undefined {
  return db
    .select({ source: records.source })
    .from(assets)
    .innerJoin(records, eq(records.id, assets.recordId))
    .where(eq(assets.id, id))
    .get()?.source;
}
