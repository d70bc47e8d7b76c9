import { randomUUID } from "node:crypto";
import { subscribe } from "node:diagnostics_channel";
import { ClientRequest, type IncomingHttpHeaders } from "node:http";
import type { BigQuery } from "@google-cloud/bigquery";
import { isObject, type JsonObject, object } from "../../shared/json.ts";
import { untilAborted } from "../../shared/waiting.ts";
import { BigQueryFailure, failureFrom } from "./errors.ts";

export interface HttpRequest {
  url: string;
  verb?: "GET" | "POST" | "PATCH" | "DELETE";
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  body?: JsonObject;
  onHeaders?(headers: IncomingHttpHeaders): void;
}

// Google's client can neither time out nor cancel, and a hung socket would keep the process alive.
// So each request carries a tag, by which Node's own request object is found and can be destroyed.
const TAG_HEADER = "x-helios-request";
const inFlight = new Map<unknown, ClientRequest | undefined>();

subscribe("http.client.request.start", (message) => {
  const { request } = object(message);
  if (!(request instanceof ClientRequest)) return;
  const tag = request.getHeader(TAG_HEADER);
  if (inFlight.has(tag)) inFlight.set(tag, request);
});

/** Sends one request, once. Rejects with a `BigQueryFailure`, or with the signal's reason. */
export async function send(
  bigquery: BigQuery,
  request: HttpRequest,
  signal: AbortSignal,
): Promise<JsonObject> {
  const tag = randomUUID();
  inFlight.set(tag, undefined);
  const options = {
    uri: request.url,
    method: request.verb,
    // The client would send an undefined value as an empty one.
    qs: Object.fromEntries(Object.entries(request.query ?? {}).filter(([, value]) => value !== undefined)),
    headers: { ...request.headers, "Content-Type": "application/json", [TAG_HEADER]: tag },
    // As text, because the client rewrites `{{projectId}}` wherever an object holds it.
    body: request.body && JSON.stringify(request.body),
  };
  const answer = new Promise<JsonObject>((resolve, reject) => {
    bigquery.request(options, (error, body, response) => {
      if (response) request.onHeaders?.(response.headers);
      if (error) reject(failureFrom(error));
      else if (response?.statusCode === 204) resolve({});
      else if (isObject(body)) resolve(body);
      else reject(new BigQueryFailure("passing", "BigQuery's answer was not a JSON object"));
    });
  });
  try {
    return await untilAborted(answer, signal);
  } finally {
    if (signal.aborted) inFlight.get(tag)?.destroy();
    inFlight.delete(tag);
  }
}
