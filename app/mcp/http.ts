import { NodeStreamableHTTPServerTransport, toNodeHandler, toWebRequest } from "@modelcontextprotocol/node";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import type { Request, Response } from "express";
import { HeliosError } from "#catalog/util/errors.ts";
import { createMcpServer } from "./server.ts";

/** Nothing is kept between requests, so each is answered with the rights that its sender has now. */
export async function answerOverHttp(request: Request, response: Response): Promise<void> {
  // The protocol has dropped batches, and one would count as a single request against the rate limit.
  if (Array.isArray(request.body)) throw new HeliosError("invalid", "Send one MCP message in each request.");
  const { catalog, logger } = response.locals.context;
  const server = createMcpServer({ catalog: () => catalog, title: catalog.settings.platform.name, logger });
  response.once("close", () => void server.close());
  if (!(await isLegacyRequest(await toWebRequest(request, request.body), request.body))) {
    // The tools never change, so no stream is held open to tell of changes.
    const handler = createMcpHandler(() => server, { legacy: "reject", maxSubscriptions: 0 });
    return toNodeHandler(handler)(request, response, request.body);
  }
  // The SDK's own fallback for revisions before 2026-07-28 would answer with an event stream.
  const transport = new NodeStreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  await server.connect(transport);
  await transport.handleRequest(request, response, request.body);
}
