import type { Request, Response } from "express";
import { z } from "zod";
import { USUAL_LIMIT } from "#catalog/util/paging.ts";
import type { RequestContext } from "../server/context.ts";
import type { BodyLimits } from "../server/limits.ts";
import type { TypedNames } from "./typed-names.ts";

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

export interface Call<Path = string, Query = unknown, Body = unknown, Params = unknown>
  extends RequestContext {
  params: Record<Exclude<ParamsOf<Path>, keyof Params>, string> & Params;
  query: Query;
  body: Body;
  request: Request;
  response: Response;
}

/**
 * One call of the JSON API. The same schemas validate requests and describe them in OpenAPI. The answer is
 * described from the type that `handle` returns, by `npm run api:generate`.
 */
export interface Endpoint<
  Path = string,
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
  Params = unknown,
> extends BodyLimits {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** Under `/api/v1`, with parameters in braces. */
  path: Path;
  summary: string;
  /** Those parameters of the path that are more than text. */
  params?: { [Name in keyof Params]: z.ZodType<Params[Name]> };
  query?: Query;
  body?: Body;
  /** The body is a file of this media type, such as `text/csv`, and `request.body` holds its bytes. */
  upload?: string;
  /** The answer is a file of one of these media types, which `handle` sends through `response`. */
  download?: string[];
  /** The answer has an ETag. A read honours `If-None-Match`, and an edit `If-Match`. */
  versioned?: boolean;
  /** It stores free text. If that names restricted data, the response gets a `warning`. */
  storesProse?: boolean;
  /** The people and teams that it names. A name that fits nobody takes a confirmation. */
  names?(call: Call<Path, z.output<Query>, z.output<Body>, Params>): TypedNames;
  /** 200 unless given. */
  status?: number;
  /** Returns what is sent as JSON, unless it has answered through `response` itself. */
  handle(call: Call<Path, z.output<Query>, z.output<Body>, Params>): unknown;
}

export function endpoint<
  const Path extends string,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Params,
>(
  method: Endpoint["method"],
  path: Path,
  definition: Omit<Endpoint<Path, Query, Body, Params>, "method" | "path">,
): Endpoint {
  return { method, path, ...definition } as Endpoint;
}

export const idParam = z.coerce.number().int();

export const limitParam = (usual: number, most: number) =>
  z.coerce.number().int().min(1).max(most).default(usual).describe("The most items to answer with");

export const cursorParam = z
  .string()
  .regex(/^[0-9]{0,15}$/, "must be the `next` value of an earlier answer")
  .transform((cursor) => Number(cursor) || undefined)
  .optional()
  .describe("The `next` value of the answer before");

/** What every list takes. */
export const paging = z.object({ limit: limitParam(USUAL_LIMIT, 1_000), cursor: cursorParam });
