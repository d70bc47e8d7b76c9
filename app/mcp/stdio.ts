import { once } from "node:events";
import { Transform } from "node:stream";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { printableJson } from "#catalog/util/text.ts";
import { createMcpServer, type McpParts } from "./server.ts";

/** Serves until the input has ended and all that was asked is answered. */
export async function serveOverStdio(parts: McpParts): Promise<void> {
  const server = createMcpServer(parts);
  server.server.onerror = (error) => parts.logger.warn(`A message could not be read: ${error.message}`);
  const output = new Transform({
    decodeStrings: false,
    transform: (line, _, done) => done(null, printableJson(line)),
  });
  output.pipe(process.stdout);
  await server.connect(new StdioServerTransport(process.stdin, output));
  await once(process, "beforeExit");
}
