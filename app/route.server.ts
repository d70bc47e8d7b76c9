import type { LoaderFunctionArgs } from "@remix-run/node";
import { z } from "zod";
import { HeliosError } from "#catalog/util/errors.ts";
import { filterParam, pageParam, parseInput } from "#catalog/util/validation.ts";
import type { RequestContext } from "./server/context.ts";
import { STATUS_OF } from "./server/problems.ts";

export interface PageRequest extends RequestContext {
  request: Request;
  /** The value of one of the route's `$` segments. */
  param(name: string): string;
  /** The query string, checked. Empty values count as absent, as an unfilled form field is. */
  query<Schema extends z.ZodType>(schema: Schema): z.output<Schema>;
  /** Reads the part of a list that `page` and `filter` in the query string ask for. */
  paged<Item>(
    limit: number,
    read: (range: { offset: number; limit: number; filter: string }) => { total: number; items: Item[] },
  ): { total: number; items: Item[]; pageCount: number };
  /** Reads a newest-first list from `before` in the query string on. `next` is set while older items remain. */
  newest<Item extends { id: number }>(
    limit: number,
    read: (range: { before?: number; limit: number }) => Item[],
  ): { items: Item[]; next?: number };
}

const listQuery = z.object({ page: pageParam, filter: filterParam });
const olderQuery = z.object({ before: z.coerce.number().int().optional() });

function pageRequest({ request, params, context }: LoaderFunctionArgs): PageRequest {
  const filled = Object.fromEntries(
    [...new URL(request.url).searchParams].filter(([, value]) => value !== ""),
  );
  return {
    ...context,
    request,
    param: (name) => params[name] ?? "",
    query: (schema) => parseInput(schema, filled),
    paged(limit, read) {
      const { page, filter } = parseInput(listQuery, filled);
      const found = read({ offset: (page - 1) * limit, limit, filter });
      return { ...found, pageCount: Math.ceil(found.total / limit) };
    },
    newest(limit, read) {
      const found = read({ ...parseInput(olderQuery, filled), limit: limit + 1 });
      return { items: found.slice(0, limit), next: found.length > limit ? found[limit - 1]?.id : undefined };
    },
  };
}

/** As Remix would answer, but with the length, by which the server tells what is too short to compress. */
function withLength<Data>(data: Data): Data {
  if (data instanceof Response) return data;
  const body = Buffer.from(JSON.stringify(data));
  const headers = { "Content-Type": "application/json; charset=utf-8", "Content-Length": `${body.length}` };
  return new Response(body, { headers }) as Data;
}

/** A loader whose expected failures reach the error boundary with their message and status. */
export function pageLoader<Data>(load: (request: PageRequest) => Data | Promise<Data>) {
  return async (args: LoaderFunctionArgs): Promise<Data> => {
    try {
      return withLength(await load(pageRequest(args)));
    } catch (error) {
      throw error instanceof HeliosError
        ? new Response(error.message, { status: STATUS_OF[error.code] })
        : error;
    }
  };
}
