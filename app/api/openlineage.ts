import { z } from "zod";
import { receiveEvent, receiveEvents, receiveValidation, SENDER_ROLE } from "#catalog/health";
import { BIGQUERY } from "#catalog/model/names.ts";
import { wellFormed } from "#catalog/util/text.ts";
import { MEGABYTE } from "../server/limits.ts";
import { endpoint } from "./endpoint.ts";

// The limit is on the unpacked size of a gzipped body.
const sent = { role: SENDER_ROLE, maxBytes: 16 * MEGABYTE } as const;
// A tool may truncate its SQL in the middle of a character. Nobody can resend it, so repair it instead of refusing.
const report = z.unknown().overwrite(wellFormed);
const namePart = z.string().min(1).max(2_048);

export const openLineageEndpoints = [
  endpoint("post", "/lineage", {
    ...sent,
    summary: "Take an OpenLineage run, job or dataset event",
    body: report,
    handle: ({ catalog, readers, body }) => receiveEvent(catalog, readers, body),
  }),
  endpoint("post", "/lineage/batch", {
    ...sent,
    summary: "Take a list of OpenLineage events, and say which were refused",
    body: z.array(report).max(10_000),
    async handle({ catalog, readers, body }) {
      const refused = await receiveEvents(catalog, readers, body);
      const failed = refused.length;
      return {
        status: failed === 0 ? "success" : "partial_success",
        summary: {
          received: body.length,
          successful: body.length - failed,
          failed,
          retriable: 0,
          non_retriable: failed,
        },
        failed_events: refused.map((refusal) => ({ ...refusal, retriable: false })),
      };
    },
  }),
  endpoint("post", "/great-expectations", {
    ...sent,
    summary: "Take a Great Expectations validation result, without its sample values",
    query: z.object({
      table: namePart.optional().describe("The table's full name, where the batch does not give it"),
      namespace: namePart.default(BIGQUERY),
      project: namePart.optional(),
      dataset: namePart.optional(),
    }),
    body: report,
    handle: ({ catalog, readers, body, query }) => receiveValidation(catalog, readers, body, query),
  }),
];
