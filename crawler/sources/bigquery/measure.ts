import { fullName, type TableRef } from "#catalog/model/names.ts";
import { quoteIdentifier, quoteName } from "#catalog/model/quoting.ts";
import type { Measurement } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { formatBytes } from "#catalog/util/format.ts";
import { BigQueryApi } from "./api/api.ts";
import { asFailure } from "./api/errors.ts";
import { queryRows } from "./api/query.ts";
import { billingProjectOf, type Settings } from "./settings.ts";

export async function measure(
  settings: Settings,
  ref: TableRef,
  timestampColumn: string | undefined,
  signal: AbortSignal,
): Promise<Measurement> {
  const name = fullName(ref);
  const column = timestampColumn?.split(".").map(quoteIdentifier).join(".");
  const newest = column ? `, UNIX_MILLIS(CAST(MAX(t.${column}) AS TIMESTAMP)) AS newest_at` : "";
  const sql = `SELECT COUNT(*) AS row_count${newest} FROM ${quoteName(name)} AS t`;
  const api = await BigQueryApi.connect(settings, { signal });
  try {
    for await (const row of queryRows(api, {
      sql,
      billingProject: billingProjectOf(settings, ref.project),
    })) {
      const newestAt = row.newest_at === null ? null : Number(row.newest_at);
      return { rowCount: Number(row.row_count), ...(column && { newestAt }) };
    }
  } catch (error) {
    throw explained(error, name, settings);
  } finally {
    api.close();
  }
  throw new HeliosError("unavailable", `BigQuery gave no count for ${name}.`);
}

function explained(error: unknown, name: string, { maxBytesBilled }: Settings): HeliosError {
  const failure = asFailure(error);
  if (/partition elimination/i.test(failure.message)) {
    return new HeliosError(
      "invalid",
      `${name} requires a filter on its partitions, so it cannot be measured as a whole. Compare its columns only.`,
    );
  }
  if (failure.kind !== "over-cap") return failure;
  return new HeliosError(
    "too-large",
    `Measuring ${name} would bill more than ${formatBytes(maxBytesBilled)}. Raise maxBytesBilled, or compare no timestamp.`,
  );
}
