import { messageOf } from "#catalog/util/errors.ts";
import { isObject, type JsonObject } from "../../shared/json.ts";
import { untilAborted } from "../../shared/waiting.ts";
import type { Client } from "./client.ts";
import { BigQueryFailure, failureOfAnswer } from "./errors.ts";

export interface HttpRequest {
  url: string;
  verb?: "GET" | "POST" | "PATCH" | "DELETE";
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  body?: JsonObject;
  onHeaders?(headers: Headers): void;
}

/** Sends one request, once. Rejects with a `BigQueryFailure`, or with the signal's reason. */
export async function send({ auth }: Client, request: HttpRequest, signal: AbortSignal): Promise<JsonObject> {
  const answer = auth
    .request<unknown>({
      url: request.url,
      method: request.verb,
      // An undefined value would be sent as that word.
      params: Object.fromEntries(
        Object.entries(request.query ?? {}).filter(([, value]) => value !== undefined),
      ),
      headers: request.headers,
      data: request.body,
      responseType: "json",
      validateStatus: () => true,
      signal,
    })
    .catch((error) => {
      throw new BigQueryFailure("passing", `The connection to BigQuery failed: ${messageOf(error)}`);
    });
  // The signal cancels the request itself, but not the renewal of a token before it.
  const { status, headers, data } = await untilAborted(answer, signal);
  request.onHeaders?.(headers);
  if (status >= 300) throw failureOfAnswer(status, data);
  if (status === 204) return {};
  if (isObject(data)) return data;
  throw new BigQueryFailure("passing", "BigQuery's answer was not a JSON object");
}
