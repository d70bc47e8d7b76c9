import { z } from "zod";
import { classifyError } from "#catalog/model/failure.ts";
import type { TestOutcome, TestResult } from "#catalog/model/health.ts";
import type { TableMapping } from "#catalog/model/lineage-event.ts";
import { BIGQUERY, fullName, splitName, type TableRef } from "#catalog/model/names.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseTime } from "#catalog/util/time.ts";
import { parseInput } from "#catalog/util/validation.ts";

const name = z.string().min(1).max(2_048);
const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const exception = z.object({ raised_exception: z.boolean(), exception_message: optional(z.string()) });

// Only what is named here is read. The rest holds values from the table's rows.
const resultSchema = z.object({
  success: z.boolean().nullable(),
  expectation_config: z.object({
    type: optional(name),
    expectation_type: optional(name),
    severity: optional(name),
    kwargs: optional(z.object({ column: optional(name) })),
  }),
  result: optional(z.object({ unexpected_count: optional(z.int()) })),
  // 1.x gives one for each metric that failed.
  exception_info: optional(z.union([exception.transform((it) => ({ it })), z.record(z.string(), exception)])),
});

const validationSchema = z.object({
  suite_name: optional(name),
  results: z.array(resultSchema).max(20_000),
  meta: z.object({
    expectation_suite_name: optional(name),
    run_id: optional(z.object({ run_time: z.string() })),
    validation_time: optional(z.string()),
    batch_spec: optional(z.object({ schema_name: optional(name), table_name: optional(name) })),
    active_batch_definition: optional(z.object({ data_asset_name: optional(name) })),
  }),
});

type Validation = z.output<typeof validationSchema>;

const suiteOf = ({ suite_name, meta }: Validation) => suite_name ?? meta.expectation_suite_name;

/** Reads one validation result, of version 0.13 to 0.18 or 1.x. */
export function readValidation(json: unknown, mapping: TableMapping): TestResult[] {
  if (typeof json !== "object" || json === null || !("results" in json) || "metadata" in json) {
    throw new HeliosError("invalid", "It is not a Great Expectations validation result.");
  }
  const validation = parseInput(validationSchema, json);
  const table = tableOf(validation, mapping);
  const at = timeOf(validation);
  const counts = new Map<string, number>();
  return validation.results.map((result) => {
    const { type, expectation_type, kwargs } = result.expectation_config;
    const name = type ?? expectation_type ?? "expectation";
    // Tests are identified by position and not by arguments, so that a test keeps its history when its bounds change.
    const kind = JSON.stringify([suiteOf(validation), name, kwargs?.column]);
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    const raised = Object.values(result.exception_info ?? {}).find((it) => it.raised_exception);
    return {
      type: "test-result",
      tool: "great-expectations",
      table,
      key: `${kind}${counts.get(kind)}`,
      name,
      column: kwargs?.column,
      at,
      outcome: raised ? "errored" : outcomeOf(result),
      failure: raised && { error: classifyError(raised.exception_message), runId: null, url: null },
      failingRows: result.result?.unexpected_count,
    };
  });
}

function outcomeOf({ success, expectation_config }: z.output<typeof resultSchema>): TestOutcome {
  if (success !== false) return success ? "passed" : "skipped";
  return ["warning", "info"].includes(expectation_config.severity ?? "") ? "warned" : "failed";
}

function timeOf({ meta }: Validation): number {
  const text = meta.run_id?.run_time ?? meta.validation_time ?? "";
  const at = parseTime(text.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)/, "$1-$2-$3T$4:$5:"));
  if (at === undefined) throw new HeliosError("invalid", "It has no time in meta.run_id.run_time.");
  return at;
}

function tableOf(validation: Validation, mapping: TableMapping): TableRef {
  const { schema_name, table_name } = validation.meta.batch_spec ?? {};
  const asset = validation.meta.active_batch_definition?.data_asset_name;
  const keys = [asset, table_name, suiteOf(validation)].filter((key) => key !== undefined);
  const tables = new Map(Object.entries(mapping.tables ?? {}));
  const mapped = mapping.table ?? keys.map((key) => tables.get(key)).find(Boolean);
  const stated = table_name && fullName({ project: "", dataset: schema_name ?? "", table: table_name });

  const ref = splitName(mapping.namespace, mapped ?? stated ?? "");
  ref.dataset ||= mapping.dataset ?? "";
  ref.project ||= mapping.project ?? "";
  if (ref.table && ref.dataset && (ref.project || ref.namespace !== BIGQUERY)) return ref;
  const lack = ref.table ? `"${fullName(ref)}" is not a table's full name` : "Its batch names no table";
  throw new HeliosError(
    "invalid",
    `${lack}. Map "${keys[0] ?? "its suite"}" to a full name under the source's tables, or upload it with ?table=.`,
  );
}
