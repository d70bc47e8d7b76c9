import type { LoaderFunctionArgs } from "@remix-run/node";
import { z } from "zod";
import { inSnapshot } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import type { Paging } from "#catalog/util/paging.ts";
import { pageParam, parseInput } from "#catalog/util/validation.ts";
import { cursorParam } from "./api/endpoint.ts";
import type { RequestContext } from "./server/context.ts";
import { STATUS_OF } from "./server/problems.ts";

export interface PageRequest extends RequestContext {
  request: Request;
  /** The value of one of the route's `$` segments. */
  param(name: string): string;
  /** The query string, checked. Empty values count as absent, as an unfilled form field is. */
  query<Schema extends z.ZodType>(schema: Schema): z.output<Schema>;
  /**
   * The part of a list that the address asks for: its `page`, which `Pagination` links to, or else the cursor
   * in the parameter that is named.
   */
  paging(limit: number, cursorName?: string): Paging;
}

/** What `Pagination` reads of a route's data, and the last page once the list is counted. */
interface Pages {
  page?: number;
  pageSize?: number;
  lastPage?: number;
}

function pageRequest({ request, params, context }: LoaderFunctionArgs, pages: Pages): PageRequest {
  const filled = Object.fromEntries(
    [...new URL(request.url).searchParams].filter(([, value]) => value !== ""),
  );
  return {
    ...context,
    request,
    param: (name) => params[name] ?? "",
    query: (schema) => parseInput(schema, filled),
    paging(limit, cursorName) {
      if (cursorName)
        return { limit, cursor: parseInput(z.object({ [cursorName]: cursorParam }), filled)[cursorName] };
      pages.pageSize = limit;
      pages.page ??= parseInput(z.object({ page: pageParam }), filled).page;
      const onCounted = (total: number) => {
        pages.lastPage = Math.max(1, Math.ceil(total / limit));
      };
      return { limit, cursor: (pages.page - 1) * limit, onCounted };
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

/**
 * A loader whose expected failures reach the error boundary with their message and status. A page past the end of its
 * list, as after its last item was dealt with, gives way to the last.
 */
export function pageLoader<Data>(load: (request: PageRequest) => Data | Promise<Data>) {
  return async (args: LoaderFunctionArgs): Promise<Data> => {
    try {
      const pages: Pages = {};
      // Up to its first await, which for most is all of it. A transaction may return no promise.
      const [loading] = inSnapshot(args.context.catalog, () => [load(pageRequest(args, pages))] as const);
      let data = await loading;
      if (pages.page && pages.lastPage && pages.page > pages.lastPage) {
        pages.page = pages.lastPage;
        data = await load(pageRequest(args, pages));
      }
      const { page, pageSize } = pages;
      return withLength(pageSize ? { ...data, page, pageSize } : data);
    } catch (error) {
      throw error instanceof HeliosError
        ? new Response(error.message, { status: STATUS_OF[error.code] })
        : error;
    }
  };
}
