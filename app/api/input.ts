import type { Request } from "express";
import { z } from "zod";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import type { Endpoint } from "./endpoint.ts";

const isLongest = (check: z.core.$ZodCheck<never>) => check._zod.def.check === "max_length";

/**
 * Forms share their schemas with the API, and are more lenient than its description. Here a length counts before
 * trimming, and a number in JSON must be one: `true` and `[]` would be taken for 1 and 0.
 */
function asDescribed<Schema extends z.core.$ZodType>(schema: Schema, place: "address" | "json"): Schema {
  const { def } = (schema as z.core.$ZodType as z.core.$ZodTypes)._zod;
  const changed = (changes: object) => z.core.clone(schema, { ...def, ...changes });
  const inner = (part: z.core.$ZodType) => asDescribed(part, place);
  switch (def.type) {
    case "number":
      return place === "json" ? changed({ coerce: false }) : schema;
    case "string":
      return changed({ checks: def.checks?.toSorted((a, b) => Number(isLongest(b)) - Number(isLongest(a))) });
    case "optional":
    case "nullable":
    case "default":
      return changed({ innerType: inner(def.innerType) });
    case "array":
      return changed({ element: inner(def.element) });
    case "union":
      return changed({ options: def.options.map(inner) });
    case "object":
      return changed({
        shape: Object.fromEntries(Object.entries(def.shape).map(([key, it]) => [key, inner(it)])),
      });
    default:
      return schema;
  }
}

/** To a read, an empty parameter is an absent one. To a change it is a mistake: think of `dryRun=$UNSET`. */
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
  const query = asDescribed(endpoint.query ?? z.object(), "address").strict();
  const body = endpoint.body && asDescribed(endpoint.body, "json");
  return (request: Request) => ({
    params: parseInput(params, request.params),
    query: parseInput(query, filledQuery(request, endpoint.method)),
    body: body && parseInput(body, request.body),
  });
}
