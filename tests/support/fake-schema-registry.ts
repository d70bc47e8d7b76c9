// Follows https://docs.confluent.io/platform/current/schema-registry/develop/api.html for what Helios reads.
import { once } from "node:events";
import { createServer } from "node:http";

const ACCOUNT = { user: "api-key", password: "api-secret-for-tests" };

/**
 * `register(subject, schema, { schemaType, references })` adds a version. Subjects in `denied` are neither
 * listed nor readable, `pageSize` caps the list, and `intercept(path)` may answer `[status, body]` instead.
 */
export async function startFakeRegistry() {
  const subjects = new Map();
  const fake = {
    denied: new Set(),
    levels: new Map(),
    pageSize: 20_000,
    intercept: () => undefined,
    requests: [],
    register(subject, schema, rest = {}) {
      const versions = subjects.get(subject) ?? [];
      const text = typeof schema === "string" ? schema : JSON.stringify(schema);
      const version = versions.length + 1;
      subjects.set(subject, [
        ...versions,
        { subject, version, id: subjects.size + version, schema: text, ...rest },
      ]);
    },
    remove: (subject) => subjects.delete(subject),
  };

  const failure = (code, message) => [Number(String(code).slice(0, 3)), { error_code: code, message }];
  function answer({ pathname, searchParams }, authorization) {
    if (authorization !== `Basic ${btoa(`${ACCOUNT.user}:${ACCOUNT.password}`)}`)
      return failure(401, "Unauthorized");
    const [resource, subject, , number] = pathname.split("/").slice(1).map(decodeURIComponent);
    if (pathname === "/subjects") {
      const readable = [...subjects.keys()].filter((name) => !fake.denied.has(name));
      return [200, readable.slice(Number(searchParams.get("offset"))).slice(0, fake.pageSize)];
    }
    if (resource !== "subjects" && resource !== "config") return failure(404, "HTTP 404 Not Found");
    if (fake.denied.has(subject))
      return failure(40301, `User is denied operation Read on Subject: ${subject}`);
    if (resource === "config") {
      const level =
        fake.levels.get(subject) ?? (searchParams.get("defaultToGlobal") === "true" && "BACKWARD");
      return level ? [200, { compatibilityLevel: level }] : failure(40408, "No subject-level compatibility");
    }
    if (!subjects.has(subject)) return failure(40401, `Subject '${subject}' not found.`);
    const found = subjects.get(subject).at(number === "latest" ? -1 : Number(number) - 1);
    return found ? [200, found] : failure(40402, `Version ${number} not found.`);
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    fake.requests.push(`${request.method} ${url.pathname}`);
    const [status, body, headers] =
      fake.intercept(url.pathname) ?? answer(url, request.headers.authorization);
    response.writeHead(status, { "content-type": "application/vnd.schemaregistry.v1+json", ...headers });
    response.end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return Object.assign(fake, {
    settings: { type: "schema-registry", url: `http://${host}`, ...ACCOUNT },
    namespace: `kafka://${host}`,
    stop() {
      server.closeAllConnections();
      server.close();
    },
  });
}
