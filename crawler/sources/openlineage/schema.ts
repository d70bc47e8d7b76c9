// The parts of https://openlineage.io/spec/2-0-2/OpenLineage.json that Helios reads. Other keys are dropped.
import { z } from "zod";
import { parseTime } from "#catalog/util/time.ts";

const MAX_DATASETS = 5_000;

const name = z.string().min(1).max(2_048);

/** Producers make up and change facets freely, so one that is not as expected counts as absent. */
const facet = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

const time = z
  .string()
  .transform((text) => (text.includes(":") ? parseTime(text) : undefined) ?? Number.NaN)
  .refine(Number.isFinite, "must be a time that exists, such as 2026-01-31T09:00:00Z");

const datasetName = z.object({ namespace: name, name });

const inputField = datasetName.extend({
  field: name,
  transformations: z
    .array(z.object({ type: z.string(), subtype: z.string().nullish(), masking: z.boolean().nullish() }))
    .nullish(),
});

const columnLineage = z.object({
  fields: z
    .record(name, z.object({ inputFields: z.array(inputField), transformationType: z.string().nullish() }))
    .nullish(),
  dataset: z.array(inputField).nullish(),
});

const assertion = z.object({
  assertion: name,
  success: z.boolean(),
  name: facet(name),
  column: facet(name),
  severity: facet(z.string()),
});

const dataQualityAssertions = facet(z.object({ assertions: z.array(facet(assertion)) }));

const dataset = datasetName.extend({
  facets: facet(
    z.object({
      symlinks: facet(z.object({ identifiers: z.array(datasetName.extend({ type: facet(z.string()) })) })),
      schema: facet(z.object({ fields: z.array(z.object({ name })) })),
      columnLineage: facet(columnLineage),
      lineage: facet(z.object({})),
      dataQualityAssertions,
    }),
  ),
  inputFacets: facet(z.object({ dataQualityAssertions })),
});

const datasets = z.array(dataset).max(MAX_DATASETS).nullish();

export const eventSchema = z.object({
  eventTime: time,
  eventType: z.string().nullish(),
  run: z
    .object({
      runId: name,
      facets: facet(
        z.object({
          parent: facet(z.object({ run: z.object({ runId: name }) })),
          airflow: facet(
            z.object({
              taskInstance: z.object({ try_number: facet(z.int().positive()), log_url: facet(name) }),
            }),
          ),
          errorMessage: facet(z.object({ message: facet(z.string()), stackTrace: facet(z.string()) })),
        }),
      ),
    })
    .nullish(),
  job: z
    .object({
      namespace: name,
      name,
      facets: facet(
        z.object({
          sql: facet(z.object({ query: z.string(), dialect: z.string().nullish() })),
          lineage: facet(z.object({})),
        }),
      ),
    })
    .nullish(),
  inputs: datasets,
  outputs: datasets,
  dataset: dataset.nullish(),
});

export type Run = NonNullable<z.output<typeof eventSchema>["run"]>;
export type DatasetName = z.output<typeof datasetName>;
export type Dataset = z.output<typeof dataset>;
export type InputField = z.output<typeof inputField>;
