import { once } from "node:events";
import { PassThrough, Transform } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { printableJson } from "#catalog/util/text.ts";
import { createMcpServer, type McpParts } from "./server.ts";

/** Serves until the input has ended and all that was asked is answered. */
export async function serveOverStdio(parts: McpParts): Promise<void> {
  // The SDK drops its unanswered requests when its input ends, so it is never told of the end.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const output = new Transform({
    decodeStrings: false,
    transform: (line, _, done) => done(null, printableJson(line)),
  });
  output.pipe(process.stdout);
  serveStdio(() => createMcpServer(parts), {
    transport: new StdioServerTransport(input, output),
    onerror: (error) => parts.logger.warn(`A message could not be read: ${error.message}`),
  });
  await once(process, "beforeExit");
}
