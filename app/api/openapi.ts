import { z } from "zod";
import { version } from "../../package.json";
import { STATUS_OF } from "../server/problems.ts";
import answers from "./answers.json";
import type { Endpoint } from "./endpoint.ts";
import { endpointsByTag } from "./endpoints.ts";
import { PREFER } from "./typed-names.ts";

const answerSchemas: Partial<Record<string, object>> = answers.calls;

const INTRODUCTION = `Everything that the Helios portal does, with the caller's permissions.
Lists take \`limit\` and \`cursor\`: pass an answer's \`next\` as \`cursor\` until it is null.
Times are milliseconds since 1970, and days are YYYY-MM-DD in UTC.`;

const NAME = "A full name, such as `project.dataset.table`, or a shorter one that is unique";

const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(STATUS_OF)).optional(),
  detail: z.string().describe("The cause, fit to show to a person"),
});

const always = () => true;
const isNaming = ({ path, query, body, upload }: Endpoint) =>
  path.includes("{") || Boolean(query ?? body ?? upload);
const isChanging = ({ method }: Endpoint) => method !== "get";
const hasBody = ({ body, upload }: Endpoint) => Boolean(body ?? upload);

/** Each status with its name, its meaning, and the calls that can answer with it. */
const REFUSALS: [number, string, string, (endpoint: Endpoint) => boolean][] = [
  [400, "Invalid", "The input is not valid", always],
  [401, "Unauthenticated", "A token is needed, or this one is not valid", always],
  [403, "Forbidden", "The caller may not do this", always],
  [404, "NotFound", "What was named does not exist, or is hidden from the caller", isNaming],
  [409, "Conflict", "A name is ambiguous, or the present state does not allow this", isNaming],
  [412, "Stale", "Someone else has changed it since it was read", isChanging],
  [413, "TooLarge", "The body is too large", hasBody],
  [415, "Unreadable", "The body's character set or compression is not supported", hasBody],
  [422, "Unconfirmed", "A name fits no person or team", (endpoint) => "names" in endpoint],
  [429, "RateLimited", "Too many requests", always],
  [503, "Unavailable", "Something that Helios needs is busy or cannot be reached", always],
];

/** Generated clients copy patterns, and Python's would fail on a Unicode class. The server still checks the pattern. */
const withoutUnicodePatterns = (key: string, value: unknown) =>
  key === "pattern" && /\\p\{/i.test(String(value)) ? undefined : value;

function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return JSON.parse(JSON.stringify(described, withoutUnicodePatterns));
}

/** A flag is text to the parser of a query string, and a boolean to whoever sends it. */
function parametersOf(place: "path" | "query" | "header", fields: z.ZodObject) {
  const { properties = {}, required = [] } = jsonSchemaOf(fields);
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as z.core.JSONSchema.BaseSchema;
    const isFlag = typeof fields.shape[name]?.safeParse("true").data === "boolean";
    return {
      name,
      in: place,
      description,
      required: required.includes(name),
      schema: isFlag ? { ...schema, type: "boolean" } : schema,
    };
  });
}

function describeParameters({ method, path, params, query, versioned, names }: Endpoint) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => {
    const text = z.string().min(1);
    return [name, name === "name" && /^\/(assets|datasets)\//.test(path) ? text.describe(NAME) : text];
  });
  const condition = method === "get" ? "If-None-Match" : "If-Match";
  const headers = versioned ? { [condition]: z.string().optional().describe("The ETag that was read") } : {};
  return [
    ...parametersOf("path", z.object({ ...Object.fromEntries(inPath), ...params })),
    ...parametersOf("query", query ?? z.object()).map((it) => ({
      ...it,
      allowEmptyValue: method === "get" && !it.required,
    })),
    ...parametersOf(
      "header",
      z.object({ ...headers, ...(names && { Prefer: z.string().optional().describe(PREFER) }) }),
    ),
  ];
}

const fileSchema = (type: string) =>
  type.endsWith("yaml") ? { type: "object" } : { type: "string", format: "binary" };
const files = (types: string[]) =>
  Object.fromEntries(types.map((type) => [type, { schema: fileSchema(type) }]));

const json = (schema: object | undefined) => ({ "application/json": { schema } });

const WITH_WARNING = {
  type: "object",
  properties: {
    warning: {
      type: "string",
      description: "The words that were stored name restricted data, or a name fits nobody",
    },
  },
};

function describeResponses(endpoint: Endpoint) {
  const { method, path, status = 200, download, versioned, storesProse, names } = endpoint;
  const answer = answerSchemas[`${method.toUpperCase()} ${path}`];
  const refusals = REFUSALS.filter(([, , , applies]) => applies(endpoint));
  return {
    [status]: {
      description: status === 202 ? "Accepted" : "Done",
      headers: versioned && { ETag: { schema: { type: "string" } } },
      content: download
        ? files(download)
        : json(storesProse || names ? { allOf: [answer, WITH_WARNING] } : answer),
    },
    ...(versioned && method === "get" && { 304: { description: "Unchanged" } }),
    ...Object.fromEntries(refusals.map(([code, name]) => [code, { $ref: `#/components/responses/${name}` }])),
    431: { description: "The address and headers are longer than 64 KiB together" },
  };
}

/** `GET /assets/{name}/lineage` becomes `getAssetLineage`: a word before a parameter is made singular. */
function operationIdOf({ method, path }: Endpoint): string {
  const words = path
    .replace("people/{", "person/{")
    .replace(/s?\/\{\w+\}/g, "")
    .split(/\W+/);
  return method + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

function describeCall(endpoint: Endpoint, tag: string) {
  const { summary, body, upload } = endpoint;
  const content = upload ? files([upload, "application/octet-stream"]) : body && json(jsonSchemaOf(body));
  return {
    operationId: operationIdOf(endpoint),
    tags: [tag],
    summary,
    parameters: describeParameters(endpoint),
    // No body is read as an empty one.
    requestBody: content && { required: !body?.safeParse({}).success, content },
    responses: describeResponses(endpoint),
  };
}

export function describeApi(url: string) {
  const paths: Record<string, object> = {};
  for (const [tag, endpoints] of Object.entries(endpointsByTag))
    for (const endpoint of endpoints)
      paths[endpoint.path] = { ...paths[endpoint.path], [endpoint.method]: describeCall(endpoint, tag) };
  const content = { "application/problem+json": { schema: { $ref: "#/components/schemas/ProblemDetails" } } };
  return {
    openapi: "3.1.0",
    info: { title: "Helios", version, description: INTRODUCTION },
    servers: [{ url }],
    security: [{}, { token: [] }],
    tags: Object.keys(endpointsByTag).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: Object.fromEntries(
        REFUSALS.map(([, name, description]) => [name, { description, content }]),
      ),
      schemas: { ...answers.schemas, ProblemDetails: jsonSchemaOf(problem) },
    },
  };
}
