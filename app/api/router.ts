import express, { type RequestHandler, Router } from "express";
import { requireRole } from "#catalog/access/caller.ts";
import { HeliosError } from "#catalog/model/errors.ts";
import { parseInput } from "#catalog/model/validation.ts";
import { MEGABYTE, tooLarge } from "../server/limits.ts";
import type { Endpoint } from "./endpoint.ts";
import { endpoints } from "./endpoints.ts";
import { describeApi } from "./openapi.ts";

function bodyReaderOf({ body, upload, maxBytes = MEGABYTE, role = "guest" }: Endpoint): RequestHandler {
  // Whatever the content type says: `curl -d` calls everything a form.
  const read = (upload ? express.raw : express.json)({ limit: maxBytes, type: () => true });
  return (request, response, next) => {
    requireRole(response.locals.context.caller, role, "make this call");
    if (!body && !upload) return next();
    read(request, response, (error) => {
      if (upload && !Buffer.isBuffer(request.body)) request.body = Buffer.alloc(0);
      next(error?.type === "entity.too.large" ? tooLarge(maxBytes) : error);
    });
  };
}

function handlerOf({ query, body, status = 200, handle }: Endpoint): RequestHandler {
  return async (request, response, next) => {
    try {
      const result = await handle({
        ...response.locals.context,
        params: request.params,
        query: query ? parseInput(query, request.query) : {},
        body: body && parseInput(body, request.body),
        request,
        response,
      });
      if (!response.headersSent) response.status(status).json(result ?? {});
    } catch (error) {
      next(error);
    }
  };
}

export function apiRouter(): Router {
  const router = Router();
  for (const endpoint of endpoints) {
    const path = endpoint.path.replace(/\{(\w+)\}/g, ":$1");
    router[endpoint.method](path, bodyReaderOf(endpoint), handlerOf(endpoint));
  }
  return router
    .get("/openapi.json", (request, response) => void response.json(describeApi(endpoints, request.baseUrl)))
    .use((request) => {
      throw new HeliosError(
        "not-found",
        `The API has no such ${request.method} call. See ${request.baseUrl}/openapi.json.`,
      );
    });
}
