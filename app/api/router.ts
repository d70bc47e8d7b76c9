import { promisify } from "node:util";
import express, { type RequestHandler, Router } from "express";
import { warnAuthor } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { handler } from "../server/guards.ts";
import { MEGABYTE, queueForLargeBodies, readBodyWith } from "../server/limits.ts";
import { methodNotAllowed } from "../server/problems.ts";
import type { Endpoint } from "./endpoint.ts";
import { endpoints } from "./endpoints.ts";
import { inputReaderOf } from "./input.ts";

function handlerOf(endpoint: Endpoint): RequestHandler {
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
      const input = readInput(request);
      const result = await endpoint.handle({ ...context, ...input, request, response });
      const warning = storesProse && warnAuthor(context.catalog, input.body, { about: request.params.name });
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

export function apiRouter(): Router {
  const router = Router();
  const byPath = groupBy(endpoints.map((it) => [it.path.replace(/\{(\w+)\}/g, ":$1"), it] as const));
  for (const [path, calls] of byPath) for (const call of calls) router[call.method](path, handlerOf(call));
  // Registered after all the endpoints, since two paths can match one address.
  for (const [path, calls] of byPath) {
    const allowed = calls.map(({ method }) => method.toUpperCase());
    router.all(path, (_, response, next) => next(methodNotAllowed(response, allowed)));
  }
  return router.get("/openapi.json", descriptionSender()).use((request) => {
    throw new HeliosError(
      "not-found",
      `The API has no such ${request.method} call. See ${request.baseUrl}/openapi.json.`,
    );
  });
}
