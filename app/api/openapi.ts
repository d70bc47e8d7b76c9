import { z } from "zod";
import { version } from "../../package.json";
import type { Endpoint } from "./endpoint.ts";

const jsonSchemaOf = (schema: z.ZodType) => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });

const problem = z.object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() });

function describeCall({ path, summary, query, body, upload, status = 200 }: Endpoint) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  const content = upload ? { [upload]: {} } : body && { "application/json": { schema: jsonSchemaOf(body) } };
  return {
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: content && { required: true, content },
    responses: {
      [status]: { description: "Done" },
      default: {
        description: "Refused or failed",
        content: { "application/problem+json": { schema: jsonSchemaOf(problem) } },
      },
    },
  };
}

export function describeApi(endpoints: Endpoint[], url: string) {
  const paths: Record<string, object> = {};
  for (const endpoint of endpoints)
    paths[endpoint.path] = { ...paths[endpoint.path], [endpoint.method]: describeCall(endpoint) };
  return {
    openapi: "3.1.0",
    info: { title: "Helios", version },
    servers: [{ url }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    security: [{}, { token: [] }],
    paths,
  };
}
