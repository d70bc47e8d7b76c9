import type { Ref } from "#catalog/model/names.ts";
import type {
  DescriptionChange,
  DescriptionWriter,
  WriteReport,
  WriteResult,
} from "#catalog/model/write-back.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { formatNumber } from "#catalog/util/format.ts";
import { instant, type JsonObject, object, objects, text } from "../../shared/json.ts";
import { type ApiRequest, BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure } from "../api/errors.ts";
import { datasetPath, getDataset, getTable, tablePath } from "../api/metadata.ts";
import type { Settings } from "../settings.ts";

/**
 * The body of a PATCH that makes these changes to a Table or Dataset resource; empty if none applies.
 * BigQuery replaces a schema whole, so it goes back exactly as it came, keys unknown to Helios included.
 */
export function descriptionPatch(resource: JsonObject, changes: DescriptionChange[]) {
  const schema = structuredClone(object(resource.schema));
  const fields = new Map(fieldsByPath(schema, ""));
  const body: JsonObject = {};

  const results = changes.map((change): WriteResult => {
    const { column, before, after } = change;
    const described = column === null ? resource : fields.get(column.toLowerCase());
    if (!described) return { ...change, outcome: "failed", detail: "The table no longer has this column." };
    const current = text(described.description);
    if (current === after) return { ...change, outcome: "unchanged" };
    if ((current ?? null) !== before) return { ...change, outcome: "conflict", detail: current };

    if (column === null) body.description = after;
    else {
      described.description = after;
      body.schema = schema;
    }
    return { ...change, outcome: "written" };
  });
  return { body, results };
}

function* fieldsByPath(parent: JsonObject, prefix: string): Generator<[string, JsonObject]> {
  for (const field of objects(parent.fields)) {
    const path = `${prefix}${text(field.name)}`.toLowerCase();
    yield [path, field];
    yield* fieldsByPath(field, `${path}.`);
  }
}

const LONGEST_DESCRIPTION = 16_384;
const LONGEST_COLUMN_DESCRIPTION = 1_024;
const MAX_TRIES = 5;

const objection: DescriptionWriter["objection"] = ({ column, after }, { kind, isLinked }) => {
  if (isLinked) return "A linked dataset is read-only.";
  if (column !== null && kind === "snapshot") return "A snapshot's schema is read-only.";
  if (column !== null && kind === "external") {
    return "An external table's schema may be detected from its files, and writing it would fix it in place.";
  }
  const [length, longest] = [
    [...after].length,
    column === null ? LONGEST_DESCRIPTION : LONGEST_COLUMN_DESCRIPTION,
  ];
  if (length <= longest) return undefined;
  return `It has ${formatNumber(length)} characters, and BigQuery allows ${formatNumber(longest)}. Shorten it.`;
};

export function descriptionWriterFor(settings: Settings): DescriptionWriter {
  return {
    objection,
    async connect() {
      const api = await BigQueryApi.connect(settings);
      return { write: (ref, changes) => writeDescriptions(api, ref, changes), close: () => api.close() };
    },
  };
}

/** Reads the resource and patches it under its etag, starting over whenever someone else was quicker. */
async function writeDescriptions(
  api: BigQueryApi,
  ref: Ref,
  changes: DescriptionChange[],
): Promise<WriteReport> {
  const table = ref.table === undefined ? undefined : { ...ref, table: ref.table };
  const call: ApiRequest = table
    ? { method: "tables.patch", path: tablePath(table) }
    : {
        method: "datasets.patch",
        path: datasetPath(ref),
        query: { updateMode: "UPDATE_METADATA", accessPolicyVersion: 3 },
      };

  let sent: WriteResult[] = [];
  for (let attempt = 0; attempt < MAX_TRIES; attempt++) {
    if (attempt > 0) await api.backOff(attempt - 1);
    const resource = await (table ? getTable(api, table) : getDataset(api, ref));
    const { body, results: found } = descriptionPatch(resource, changes);
    // A PATCH whose answer was lost is repeated, and then fails on the etag that it moved itself.
    const results = found.map((result, index) =>
      result.outcome === "unchanged" && sent[index]?.outcome === "written" ? sent[index] : result,
    );
    if (Object.keys(body).length === 0) return { results };

    const etag = text(resource.etag);
    if (!etag)
      throw new HeliosError("unavailable", "BigQuery gave no etag, without which a write is not safe.");
    const answer = await api
      .call({ ...call, verb: "PATCH", headers: { "If-Match": etag }, body })
      .catch(asFailure);
    if (!(answer instanceof BigQueryFailure)) return { results, modified: movedTime(resource, answer) };
    if (answer.answer.status !== 412) throw answer;
    sent = results;
  }
  throw new HeliosError(
    "conflict",
    `It changed in BigQuery during each of ${MAX_TRIES} tries. Try again later.`,
  );
}

function movedTime(before: JsonObject, after: JsonObject): WriteReport["modified"] {
  const [from, to] = [instant(before.lastModifiedTime), instant(after.lastModifiedTime)];
  return from && to && from !== to ? { from, to } : undefined;
}
