import express, { Router } from "express";
import { handler } from "./guards.ts";
import { MEGABYTE, readBodyWith } from "./limits.ts";
import { methodNotAllowed } from "./problems.ts";
import { isLongToolCall } from "./workers/long-requests.ts";
import type { WorkerPool } from "./workers/pool.ts";

/** The SDK is loaded by the first request, so a portal that no assistant calls does not pay for it. */
export function mcpRouter(workers?: WorkerPool): Router {
  const answer = handler(async (request, response) => {
    if (workers && isLongToolCall(request.body)) return workers.forward(request, response);
    const { answerOverHttp } = await import("../mcp/http.ts");
    await answerOverHttp(request, response);
  });
  return Router()
    .post("/mcp", readBodyWith(express.json, MEGABYTE), answer)
    .all("/mcp", (_, response, next) => next(methodNotAllowed(response, ["POST"])));
}
