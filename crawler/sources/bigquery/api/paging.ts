import { type JsonObject, text } from "../../shared/json.ts";
import type { ApiRequest, BigQueryApi } from "./api.ts";
import { BigQueryFailure } from "./errors.ts";

const MAX_PAGES = 10_000;

/** Follows page tokens to the end, and fails if they go round in a circle or never end. */
export async function* pagesOf(
  api: BigQueryApi,
  call: ApiRequest,
  { tokenKey = "nextPageToken", firstToken }: { tokenKey?: string; firstToken?: string } = {},
): AsyncGenerator<JsonObject> {
  const tokens = new Set([firstToken]);
  for (let pageToken = firstToken; ; ) {
    const page = await api.call({
      ...call,
      query: { ...call.query, pageToken },
      accepts: (body) => typeof (body[tokenKey] ?? "") === "string" && (call.accepts?.(body) ?? true),
    });
    yield page;
    pageToken = text(page[tokenKey]);
    if (!pageToken) return;
    if (tokens.has(pageToken) || tokens.size === MAX_PAGES) throw endlessPages(call);
    tokens.add(pageToken);
  }
}

export const endlessPages = ({ method }: ApiRequest) =>
  new BigQueryFailure("other", `The pages of ${method} repeat or do not end`);
