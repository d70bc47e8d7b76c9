import { type Request, type RequestHandler, Router } from "express";
import type { Logger } from "pino";
import type { Metrics } from "./metrics.ts";

/** Asked for all day by browsers and monitors, and logged only at the level `debug`. */
const ROUTINE = new Set(["static", "/logo", "/healthz", "/metrics"]);
const METHODS = new Set(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]);
const LONGEST_PATH = 500;

/** nginx's status for a client that closed the connection. */
const CALLER_LEFT = 499;

/** Counts and logs each request as it ends. The query is left out: it holds search words and sign-in codes. */
export function observeRequests(logger: Logger, metrics: Metrics, basePath: string): RequestHandler {
  return (request, response, next) => {
    const startedAt = performance.now();
    const { path } = request;
    response.once("close", () => {
      const seconds = (performance.now() - startedAt) / 1000;
      const status = response.headersSent ? response.statusCode : CALLER_LEFT;
      const route = routeOf(request, path.startsWith(basePath) ? path.slice(basePath.length) : path);
      const method = METHODS.has(request.method) ? request.method : "other";
      metrics.countRequest({ method, route, status }, seconds);

      const level = status >= 500 ? "error" : ROUTINE.has(route) ? "debug" : "info";
      // These names are those of Cloud Logging's HttpRequest.
      const httpRequest = {
        requestMethod: request.method,
        requestUrl: path.length > LONGEST_PATH ? undefined : path,
        status,
        latency: `${seconds.toFixed(4)}s`,
      };
      logger[level]({ httpRequest, route, role: response.locals.context?.caller.role }, "request");
    });
    next();
  };
}

/** Always a route pattern and never part of the URL, so that the number of metric labels stays small. */
function routeOf({ route }: Request, path: string): string {
  if (path.startsWith("/static/")) return "static";
  if (!route) return "other";
  const [pattern] = [route.path].flat();
  return /^\/api\/v1\//i.test(path) ? `/api/v1${pattern}` : pattern;
}

/**
 * Tells Express the pages' patterns, which Remix keeps to itself. Express then also refuses an address that
 * cannot be decoded, which Remix would print outside the log.
 */
export function namePages(ofEachRoute: string[]): Router {
  const patterns = new Set(ofEachRoute);
  // The most exact first, so that /glossary/new is not taken for /glossary/:id.
  const looseness = (pattern: string) => (pattern.includes("*") ? patterns.size : pattern.split(":").length);
  const router = Router();
  for (const pattern of [...patterns].sort((a, b) => looseness(a) - looseness(b)))
    router.all(pattern, (_request, _response, next) => next("router"));
  return router;
}
