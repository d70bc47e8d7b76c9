import { z } from "zod";
import { countDrift, describeDeclarations, pageOfDrift } from "#catalog/declared";
import { DRIFT_KINDS } from "#catalog/model/declared.ts";
import { MAX_UPLOAD_BYTES, uploadArtifact } from "#catalog/sources";
import { endpoint, paging } from "./endpoint.ts";

export const declaredEndpoints = [
  endpoint("get", "/assets/{name}/declarations", {
    summary: "What dbt, Dagster and Tableau declare about an asset, with its code and drift",
    handle: ({ catalog, params }) => describeDeclarations(catalog, params.name),
  }),
  endpoint("get", "/drift", {
    summary: "List where declarations and the warehouse disagree, errors first",
    query: paging.extend({ kind: z.enum(DRIFT_KINDS).optional() }),
    handle: ({ catalog, query }) => ({
      ...pageOfDrift(catalog, query),
      counts: countDrift(catalog),
    }),
  }),
  endpoint("put", "/sources/{source}/artifacts/{file}", {
    summary:
      "Upload manifest.json, catalog.json, run_results.json or sources.json, plain or gzipped, to a dbt source",
    upload: "application/octet-stream",
    maxBytes: MAX_UPLOAD_BYTES,
    role: "steward",
    status: 202,
    async handle({ caller, sources, params, request }) {
      await uploadArtifact(caller, sources, { ...params, bytes: request.body });
      return { queued: [params.source] };
    },
  }),
];
