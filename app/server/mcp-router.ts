import express, { Router } from "express";
import { handler } from "./guards.ts";
import { MEGABYTE, readBodyWith } from "./limits.ts";
import { methodNotAllowed } from "./problems.ts";
import { isLongToolCall } from "./workers/long-requests.ts";
import type { WorkerPool } from "./workers/pool.ts";

/** This takes a tenth of a second. A portal does it before it listens, and a worker for its first call. */
export const loadMcp = () => import("../mcp/http.ts");

export function mcpRouter(workers?: WorkerPool): Router {
  const answer = handler(async (request, response) => {
    if (workers && isLongToolCall(request.body)) return workers.forward(request, response);
    const { answerOverHttp } = await loadMcp();
    await answerOverHttp(request, response);
  });
  return Router()
    .post("/mcp", readBodyWith(express.json, MEGABYTE), answer)
    .all("/mcp", (_, response, next) => next(methodNotAllowed(response, ["POST"])));
}
