import { promisify } from "node:util";
import express, { type Request, type RequestHandler, Router } from "express";
import { z } from "zod";
import { warnAuthor } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { handler } from "../server/guards.ts";
import { MEGABYTE, queueForLargeBodies, readBodyWith } from "../server/limits.ts";
import { methodNotAllowed } from "../server/problems.ts";
import { isLongRequest } from "../server/workers/long-requests.ts";
import type { WorkerPool } from "../server/workers/pool.ts";
import type { Endpoint } from "./endpoint.ts";
import { endpoints } from "./endpoints.ts";
import { confirmNames } from "./typed-names.ts";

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
function inputReaderOf(endpoint: Endpoint) {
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

function handlerOf(endpoint: Endpoint, workers?: WorkerPool): RequestHandler {
  const { body, upload, maxBytes = MEGABYTE, role = "guest", status = 200, storesProse } = endpoint;
  const readBody = promisify(readBodyWith(upload ? express.raw : express.json, maxBytes));
  const inTurn = queueForLargeBodies(maxBytes);
  const readInput = inputReaderOf(endpoint);
  return handler(async (request, response) => {
    const { context } = response.locals;
    requireRole(context.caller, role, "make this call");
    await inTurn(request, response, async () => {
      if (body || upload) await readBody(request, response);
      if (upload && !Buffer.isBuffer(request.body)) request.body = Buffer.alloc(0);
      if (workers) return workers.forward(request, response);
      const call = { ...context, ...readInput(request), request, response };
      const ofNames =
        endpoint.names && confirmNames(call.catalog, endpoint.names(call), request.get("Prefer"));
      const result = await endpoint.handle(call);
      const ofProse = storesProse && warnAuthor(call.catalog, call.body, { about: request.params.name });
      const warning = [ofProse, ofNames].filter(Boolean).join(" ");
      if (!response.headersSent)
        response.status(status).json(warning ? { ...(result as object), warning } : (result ?? {}));
    });
  });
}

/** Made once, by the first request for it. */
function descriptionSender(): RequestHandler {
  let json: string | undefined;
  return handler(async (_, response) => {
    const { describeApi } = await import("./openapi.ts");
    json ??= JSON.stringify(describeApi(`${response.locals.context.server.basePath}/api/v1`));
    response.type("json").send(json);
  });
}

/** With `workers`, the long calls are theirs. */
export function apiRouter(workers?: WorkerPool): Router {
  const router = Router();
  const byPath = groupBy(endpoints.map((it) => [it.path.replace(/\{(\w+)\}/g, ":$1"), it] as const));
  for (const [path, calls] of byPath) {
    for (const call of calls)
      router[call.method](path, handlerOf(call, isLongRequest(call.method, path) ? workers : undefined));
  }
  // Registered after all the endpoints, since two paths can match one address.
  for (const [path, calls] of byPath) {
    const allowed = calls.map(({ method }) => method.toUpperCase());
    router.all(path, (_, response, next) => next(methodNotAllowed(response, allowed)));
  }
  const describe = workers
    ? handler((request, response) => workers.forward(request, response))
    : descriptionSender();
  return router.get("/openapi.json", describe).use((request) => {
    throw new HeliosError(
      "not-found",
      `The API has no such ${request.method} call. See ${request.baseUrl}/openapi.json.`,
    );
  });
}
