import type { Request } from "express";
import { z } from "zod";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import type { Endpoint } from "./endpoint.ts";

/**
 * The schemas are shared with forms, and so are more lenient than the OpenAPI description. This second check holds
 * calls to the description: it counts length before trimming, and refuses `true` or `[]` where a number is expected.
 */
function asDescribed(schema: z.core.$ZodType, place: "address" | "json"): z.core.$ZodType {
  const inner = (part: z.core.$ZodType) => asDescribed(part, place);
  if (schema instanceof z.ZodNumber && place === "json") return z.number();
  if (schema instanceof z.ZodString && schema.maxLength) return z.string().max(schema.maxLength);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return z.optional(inner(schema.unwrap()));
  if (schema instanceof z.ZodNullable) return z.nullable(inner(schema.unwrap()));
  if (schema instanceof z.ZodArray) return z.array(inner(schema.element));
  if (schema instanceof z.ZodUnion) return z.union(schema.options.map(inner));
  if (!(schema instanceof z.ZodObject)) return schema;
  return z.object(Object.fromEntries(Object.entries(schema.shape).map(([key, part]) => [key, inner(part)])));
}

function readerOf<Schema extends z.ZodType>(schema: Schema, place: "address" | "json") {
  const described = asDescribed(schema, place) as z.ZodType;
  return (input: unknown) => {
    const parsed = parseInput(schema, input);
    parseInput(described, input);
    return parsed;
  };
}

/** In a read, an empty parameter counts as absent. In a write it is an error: think of `dryRun=$UNSET`. */
function filledQuery({ query }: Request, method: Endpoint["method"]) {
  const empty = Object.keys(query).find((name) => query[name] === "");
  if (empty === undefined) return query;
  if (method !== "get") throw new HeliosError("invalid", `${empty} must not be empty.`);
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));
}

/** Returns the check of a call's parameters and body. */
export function inputReaderOf(endpoint: Endpoint) {
  const params = z.looseObject(endpoint.params ?? {});
  // A misspelt filter must not pass for an absent one.
  const query = readerOf((endpoint.query ?? z.object()).strict(), "address");
  const body = endpoint.body && readerOf(endpoint.body, "json");
  return (request: Request) => ({
    params: parseInput(params, request.params),
    query: query(filledQuery(request, endpoint.method)),
    body: body?.(request.body),
  });
}
