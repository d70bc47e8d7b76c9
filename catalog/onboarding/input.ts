import { z } from "zod";
import { descriptionInput, ownerInput } from "#catalog/model/fields/standard.ts";
import { BIGQUERY, spellingsOf, type TableRef } from "#catalog/model/names.ts";
import { REFORMAT_NAMES } from "#catalog/model/onboarding/reformats.ts";
import { WAREHOUSE_TYPES } from "#catalog/model/onboarding/warehouse-types.ts";
import { HeliosError } from "#catalog/util/errors.ts";

const name = z.string().trim().max(2_000);

const mappedColumn = z.strictObject({
  source: z.string().max(2_000).describe("The field's path in the source"),
  name,
  type: z.enum(WAREHOUSE_TYPES),
  reformat: z.enum(REFORMAT_NAMES).optional(),
  pattern: z.string().max(200).optional(),
});

const comparison = z.strictObject({
  rowCount: z.boolean().default(false),
  tolerancePercent: z.number().min(0).max(100).default(1),
  timestampColumn: name
    .nullable()
    .default(null)
    .describe("A destination column whose newest value is compared"),
  toleranceMinutes: z.int().min(0).max(1_000_000).default(180),
});

/** What a version says. */
export const contentInput = z.strictObject({
  owner: ownerInput,
  description: descriptionInput.default(""),
  columns: z.array(mappedColumn).min(1).max(10_000).describe("Fields that are not listed are omitted"),
  compare: comparison.prefault({}),
});

export const definitionInput = contentInput.extend({
  source: name.describe("The upstream table, collection or event"),
  destination: name.describe("As project.dataset.table"),
  rawTable: name.optional().describe("Where the ingestion tool puts the rows as they are"),
});

export const versionInput = contentInput.extend({
  seen: z.int().describe("The version that this one follows"),
  note: z.string().trim().max(2_000).default(""),
});

export const retirementInput = z.strictObject({ reason: z.string().trim().min(1).max(2_000) });

export const noComparison = comparison.parse({});

// These names go into SQL, Jinja and file names as they are.
const TABLE_NAME = /^((?:[a-z\d.-]+:)?[a-z\d-]+)\.(\w{1,1024})\.([A-Za-z_]\w{0,199})$/;

export function warehouseTable(typed: string, role: string): TableRef {
  const [, project, dataset, table] = spellingsOf(typed).flatMap(
    (spelling) => TABLE_NAME.exec(spelling) ?? [],
  );
  if (project && dataset && table) return { namespace: BIGQUERY, project, dataset, table };
  throw new HeliosError(
    "invalid",
    `The ${role} must be named as project.dataset.table: the project in lower case, the rest in letters, digits and _.`,
  );
}
