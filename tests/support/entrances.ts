import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { endpoints } from "#app/api/endpoints.ts";

const root = resolve(import.meta.dirname, "../..");

/**
 * Every way into the portal, as `{key, method, path}` with `{parameters}` in the path: the API's calls, each
 * built route's loader (`page`), and the paths that the server answers itself.
 */
export async function listEntrances() {
  const calls = [...endpoints, { method: "get", path: "/openapi.json" }].map(
    ({ method, path, upload, query }) => ({
      key: `${method.toUpperCase()} ${path}`,
      method: method.toUpperCase(),
      path: `api/v1${path}`,
      upload,
      takes: Object.keys(query?.shape ?? {}),
    }),
  );
  return [...calls, ...(await remixRoutes()), ...serverRoutes()];
}

const builtRoutes = async () => (await import(pathToFileURL(join(root, "build/cli/pages.js")).href)).routes;

/** The names of the routes that draw a page, without those that only frame others. */
export async function listPages() {
  const routes = Object.values(await builtRoutes());
  return routes
    .filter(({ id }) => !routes.some(({ parentId }) => parentId === id))
    .map(({ id }) => id.replace("routes/", ""));
}

async function remixRoutes() {
  const routes = await builtRoutes();
  const segmentsOf = (route) => (route ? [...segmentsOf(routes[route.parentId]), route.path] : []);
  return Object.values(routes).flatMap((route) => {
    const path = segmentsOf(route)
      .filter(Boolean)
      .join("/")
      .replace(/:(\w+)/g, "{$1}")
      .replace("*", "nowhere");
    const name = route.id.replace("routes/", "");
    const data = `_data=${encodeURIComponent(route.id)}`;
    return route.module.loader ? [{ key: `page ${name}`, method: "GET", path, data }] : [];
  });
}

/** A running Express app cannot be asked from another process, so these are read from its source. */
function serverRoutes() {
  const folder = join(root, "app/server");
  const source = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => readFileSync(join(folder, file), "utf8"))
    .join("");
  const routes = [...source.matchAll(/\.(get|post|put|patch|delete|all|use)\(\s*\[?"\/([^"]*)"/g)];
  return routes.map(([, verb, path]) => {
    const method = ["all", "use"].includes(verb) ? "GET" : verb.toUpperCase();
    return { key: `server ${method} /${path}`, method, path };
  });
}

/**
 * The address of an entrance, relative to the portal. A parameter without a value gets `1`. The API refuses what a
 * call does not take, so that is left out of `query`.
 */
export function addressOf({ path, data, takes }, values, query = "") {
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values[name] ?? 1));
  const taken = query.split("&").filter((pair) => takes?.includes(pair.split("=")[0]) ?? true);
  const search = [...taken, data].filter(Boolean).join("&");
  return search ? `${filled}?${search}` : filled;
}
