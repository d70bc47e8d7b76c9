import { STATUS_CODES } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Response } from "express";
import {
  curationImportQuery,
  exportCuration,
  exportGlossary,
  exportQuery,
  type ImportReport,
  importCuration,
  importGlossary,
  importQuery,
  LARGEST_IMPORT_MB,
} from "#catalog/curation";
import { problemsIn, STALE_PREVIEW } from "#catalog/model/import-report.ts";
import { MEGABYTE } from "../server/limits.ts";
import { STATUS_OF } from "../server/problems.ts";
import { endpoint } from "./endpoint.ts";

const PROBLEMS_IN_DETAIL = 20;

async function download(response: Response, name: string, chunks: AsyncIterable<string>): Promise<void> {
  await pipeline(chunks, response.attachment(name)).catch((error) => {
    // A download that its reader cancels is no fault.
    if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
  });
}

/** A refusal carries the whole report too. */
function answer(response: Response, report: ImportReport) {
  if (report.problemCount === 0 && !report.stale) return report;
  const code = report.stale ? "stale" : "invalid";
  const status = STATUS_OF[code];
  const detail = report.stale ? STALE_PREVIEW : problemsIn(report, PROBLEMS_IN_DETAIL).join("\n");
  return void response
    .status(status)
    .type("application/problem+json")
    .json({ ...report, type: "about:blank", title: STATUS_CODES[status], status, code, detail });
}

const UPLOAD = { upload: "text/csv", role: "viewer", maxBytes: LARGEST_IMPORT_MB * MEGABYTE } as const;

export const spreadsheetEndpoints = [
  endpoint("get", "/curation/export", {
    summary: "What people have said of assets and columns, as CSV",
    query: exportQuery,
    download: ["text/csv"],
    handle: ({ catalog, query, response }) =>
      download(response, "curation.csv", exportCuration(catalog, query)),
  }),
  endpoint("post", "/curation/import", {
    summary: "Apply a CSV file of Helios, DataHub or OpenMetadata, wholly or not at all",
    query: curationImportQuery,
    ...UPLOAD,
    handle: async ({ catalog, query, request, response }) =>
      answer(response, await importCuration(catalog, [request.body], query)),
  }),
  endpoint("get", "/glossary/export", {
    summary: "The glossary as CSV",
    download: ["text/csv"],
    handle: ({ catalog, response }) => download(response, "glossary.csv", exportGlossary(catalog)),
  }),
  endpoint("post", "/glossary/import", {
    summary: "Add and edit terms from a CSV file, wholly or not at all",
    query: importQuery,
    ...UPLOAD,
    handle: async ({ catalog, query, request, response }) =>
      answer(response, await importGlossary(catalog, [request.body], query)),
  }),
];
