import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import type { ReportReaders } from "#catalog/model/lineage-event.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { sourceChanges } from "./evolution/source-changes.ts";
import { resolveDefinition } from "./permissions.ts";
import { compatibilityOf } from "./proposal.ts";
import { sourceFields } from "./source-fields.ts";

export const eventSchemaInput = z.strictObject({
  schema: z
    .string()
    .min(1)
    .max(250_000)
    .describe("As the registry takes it, with what it refers to written in"),
});

/** What a crawl would conclude if the producer registered this schema. */
export function previewEventSchema(
  catalog: VisibleCatalog,
  readers: ReportReaders,
  id: number,
  { schema: text }: z.output<typeof eventSchemaInput>,
) {
  requireRole(catalog.caller, "viewer", "check a schema");
  const definition = resolveDefinition(catalog, id);
  const { eventSchema } = definition.baseline;
  if (!eventSchema) throw new HeliosError("conflict", "This definition's source is not an event.");
  const fields = sourceFields("kafka", readers.eventColumns(eventSchema.format, text));
  const changes = sourceChanges(definition, {
    fields,
    primaryKey: [],
    eventSchema: { ...eventSchema, text },
  });
  return compatibilityOf(catalog, definition.destinationId, changes);
}
