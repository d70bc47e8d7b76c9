import { once } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createMcpServer, type McpParts } from "./server.ts";

/** Serves until the input has ended and all that was asked is answered. */
export async function serveOverStdio(parts: McpParts): Promise<void> {
  const server = createMcpServer(parts);
  server.server.onerror = (error) => parts.logger.warn(`A message could not be read: ${error.message}`);
  await server.connect(new StdioServerTransport());
  await once(process, "beforeExit");
}
