import type { Request, Response } from "express";
import { z } from "zod";
import type { RequestContext } from "../server/context.ts";
import type { BodyLimits } from "../server/limits.ts";

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

export interface Call<Path = string, Query = unknown, Body = unknown> extends RequestContext {
  params: Record<ParamsOf<Path>, string>;
  query: Query;
  body: Body;
  request: Request;
  response: Response;
}

/** One call of the JSON API. The same schemas validate requests and describe them in OpenAPI. */
export interface Endpoint<
  Path = string,
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
> extends BodyLimits {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** Under `/api/v1`, with parameters in braces. */
  path: Path;
  summary: string;
  query?: Query;
  body?: Body;
  /** The body is a file of this media type, such as `text/csv`, and `request.body` holds its bytes. */
  upload?: string;
  /** 200 unless given. */
  status?: number;
  /** Returns what is sent as JSON, unless it has answered through `response` itself. */
  handle(call: Call<Path, z.output<Query>, z.output<Body>>): unknown;
}

export function endpoint<const Path extends string, Query extends z.ZodObject, Body extends z.ZodType>(
  definition: Endpoint<Path, Query, Body>,
): Endpoint {
  return definition as Endpoint;
}

export const limitParam = (usual: number, most: number) =>
  z.coerce.number().int().min(1).max(most).default(usual);

export const cursorParam = z
  .string()
  .regex(/^\d{0,15}$/, "must be the `next` value of an earlier answer")
  .transform((cursor) => Number(cursor) || undefined)
  .optional();

/** A page of a list whose cursor is an offset. */
export function pageOf<Item>(
  { limit, cursor: offset = 0 }: { limit: number; cursor?: number },
  read: (range: { offset: number; limit: number }) => { total: number; items: Item[] },
) {
  const found = read({ offset, limit });
  return { ...found, next: offset + limit < found.total ? String(offset + limit) : null };
}

/** For a list that is read by falling id. */
export function nextCursor(items: { id: number }[], limit: number): string | null {
  return items.length === limit ? String(items.at(-1)?.id) : null;
}
