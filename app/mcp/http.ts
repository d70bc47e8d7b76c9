import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { Request, Response } from "express";
import { HeliosError } from "#catalog/util/errors.ts";
import { createMcpServer } from "./server.ts";

/** Nothing is kept between requests, so each is answered with the rights that its sender has now. */
export async function answerOverHttp(request: Request, response: Response): Promise<void> {
  // The protocol has dropped batches, and one would count as a single request against the rate limit.
  if (Array.isArray(request.body)) throw new HeliosError("invalid", "Send one MCP message in each request.");
  const { catalog, logger } = response.locals.context;
  const server = createMcpServer({ catalog: () => catalog, title: catalog.settings.platform.name, logger });
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  response.once("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, request.body);
}
