import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OlderStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OlderHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onTestFinished } from "vitest";
import { builtCommand } from "#tests/support/helios.ts";

const INFO = { name: "tests", version: "1" };

/** The SDK's own clients. Neither can fall back on the other's revision. */
const NEWEST = {
  create: () => new Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
  Http: StreamableHTTPClientTransport,
  Stdio: StdioClientTransport,
};
export const OLDER = { create: () => new OlderClient(INFO), Http: OlderHttp, Stdio: OlderStdio };

/** For the length of a test. */
async function connect(sdk, transport) {
  const client = sdk.create();
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

export function overHttp(portal, token = undefined, sdk = NEWEST) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return connect(sdk, new sdk.Http(new URL("mcp", portal.url), { requestInit: { headers } }));
}

export function overStdio(cwd, args = [], sdk = NEWEST) {
  const started = { command: process.execPath, args: [builtCommand, "mcp", ...args], cwd, env: process.env };
  return connect(sdk, new sdk.Stdio(started));
}

/** Returns a function that calls a tool and reads its answer, or throws its refusal. */
export const askerOf = (client) => async (name, input) => {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
};
