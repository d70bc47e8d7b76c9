// A worker thread's side: the portal's own pages, calls and tools, for callers whom the portal has identified.
import { createServer } from "node:http";
import type { Duplex } from "node:stream";
import express from "express";
import type { Logger } from "pino";
import { asSeenBy } from "#catalog/access";
import type { SourceControls } from "#catalog/sources";
import type { Catalog } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { apiRouter } from "../../api/router.ts";
import type { PortalParts } from "../context.ts";
import { discardUnreadBody, handler } from "../guards.ts";
import { HTTP_LIMITS } from "../limits.ts";
import { mcpRouter } from "../mcp-router.ts";
import { loadPages } from "../pages.ts";
import { answerWithProblem } from "../problems.ts";
import type { ServerSettings } from "../settings.ts";
import { connectionOver, type Job } from "./channel.ts";

interface WorkerParts extends Pick<PortalParts, "readers"> {
  catalog: Catalog;
  server: ServerSettings;
  logger: Logger;
  buildFolder: string;
}

/** A catalog whose next query throws once the caller has left. */
function untilAbandoned(catalog: Catalog, hasLeft: () => boolean): Catalog {
  return Object.create(catalog, {
    db: {
      get() {
        if (hasLeft()) throw new HeliosError("invalid", "The caller has left.");
        return catalog.db;
      },
    },
  });
}

export function jobTaker({ buildFolder, ...parts }: WorkerParts): (job: Job) => void {
  const jobs = new WeakMap<Duplex, Job>();
  const { basePath } = parts.server;
  // React is loaded by the first page, so a thread that serves only programs does not pay for it.
  let pages: ReturnType<typeof loadPages> | undefined;
  const render = handler(async (...args) => {
    pages ??= loadPages(buildFolder, basePath);
    await (await pages).render(...args);
  });

  const app = express()
    .disable("x-powered-by")
    .disable("etag")
    .set("query parser", "simple")
    .use((request, response, next) => {
      const { caller, isPreview, nonce, sources, abandoned } = jobs.get(request.socket) as Job;
      // State that outlasts the request may keep this catalog.
      const hasLeft = () => !response.closed && Atomics.load(abandoned, 0) === 1;
      const catalog = asSeenBy(untilAbandoned(parts.catalog, hasLeft), caller);
      // No long request controls a source.
      const controls = { list: () => sources } as SourceControls;
      response.locals.context = { ...parts, catalog, caller, isPreview, nonce, sources: controls };
      next();
    }, discardUnreadBody)
    .use(basePath || "/", express.Router().use("/api/v1", apiRouter()).use(mcpRouter(), render))
    .use(answerWithProblem(parts.logger));
  const server = createServer(HTTP_LIMITS, app);

  return (job) => {
    const connection = connectionOver(job.port);
    jobs.set(connection, job);
    server.emit("connection", connection);
  };
}
