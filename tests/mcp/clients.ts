import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onTestFinished } from "vitest";
import { builtCommand } from "#tests/support/helios.ts";

/** The SDK's own client, for the length of a test. */
async function connect(transport) {
  const client = new Client({ name: "tests", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

export function overHttp(portal, token = undefined) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return connect(new StreamableHTTPClientTransport(new URL("mcp", portal.url), { requestInit: { headers } }));
}

export function overStdio(cwd, args = []) {
  const started = { command: process.execPath, args: [builtCommand, "mcp", ...args], cwd, env: process.env };
  return connect(new StdioClientTransport(started));
}

/** Returns a function that calls a tool and reads its answer, or throws its refusal. */
export const askerOf = (client) => async (name, input) => {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
};
