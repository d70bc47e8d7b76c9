import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { auditQueries, loggingRoutes } from "./audit-log.ts";
import { ApiError } from "./errors.ts";
import { jobLogQueries } from "./job-log.ts";
import { metadataRoutes } from "./metadata-routes.ts";
import { queryRoutes } from "./query-routes.ts";
import { regionQueries } from "./region-queries.ts";
import { Warehouse } from "./warehouse.ts";

/** Starts a server on loopback that speaks BigQuery's REST wire format. `options` set any field below. */
export async function startFakeBigQuery(options = {}) {
  const fake = Object.assign(new FakeBigQuery(), options);
  await fake.listen();
  return fake;
}

class FakeBigQuery {
  warehouse = new Warehouse();
  /** Each is `{method, verb, path, handle(fake, call)}`, with `path` under `projects/:projectId/` unless it starts with a slash. */
  routes = [...metadataRoutes, ...queryRoutes, ...loggingRoutes];
  /** Each is `{matches(sql), answer(fake, request)}`, which returns `{fields, rows, bytesBilled}`. */
  queryAnswerers = [...regionQueries, ...auditQueries, ...jobLogQueries];

  /** BigQuery's clock, which it gives in each answer's Date header. */
  now = Date.now;
  latencyMs = 0;
  /** For each method, within any one second. BigQuery's is 100. */
  rateLimit = Number.POSITIVE_INFINITY;
  pageSize = 1000;
  rowsPerPage = 10_000;
  /** How often a query answers that it is still running. */
  pollsPerQuery = 0;
  /** `on`, `off` or `filling`. */
  tableStorage = "on";
  /** Of `jobUser`, `resourceViewer` and `metadataViewer`, the last on the project as a whole. */
  missingRoles = new Set();
  /** `project.dataset` names, which are left out of listings and answer 403. */
  forbidden = new Set();
  unreachableLocations = new Set();

  /** The job logs of all projects; see job-log.ts. */
  jobRows = [];
  /** What reading a day bills: a number, or a function of the day's date. */
  logBytesPerDay = 0;
  /** The estimate, which is held against the cap, ignores clustering and so may be many times the bill. */
  logOverestimate = 1;
  /** As `{jobs, error}`: a query that would give more jobs than that fails with that `ApiError`. */
  logLimit = undefined;
  showsOrganization = false;

  /** Reads that `jobRows` lacks; see audit-log.ts. */
  auditRows = [];
  /** False for a row that a filter or an exclusion keeps out of the audit log. */
  auditKeeps = (_row) => true;
  /** `privateLogViewer`, or `viewer`, which may list entries but sees none of these. */
  loggingRole = undefined;
  loggingIsSlow = false;
  hasAuditTable = false;

  /** Every call so far, as `{method, name, params, query, body, headers, at, refused}`. */
  calls = [];
  mostAtOnce = 0;
  jobs = new Map();

  #faults = [];
  #admitted = new Map();
  #open = 0;
  #server = createServer((request, response) => this.#serve(request, response));

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  async stop() {
    this.#server.close();
    this.#server.closeAllConnections();
    await once(this.#server, "close");
  }

  /** Calls that have been neither answered nor given up by the client. */
  get openCalls() {
    return this.#open;
  }

  callsTo(method) {
    return this.calls.filter((call) => call.method === method);
  }

  /** Makes calls go wrong; see faults.ts. `name` is the full name asked for. The first `after` are spared. */
  inject(fault, { method = undefined, name = undefined, after = 0, times = Number.POSITIVE_INFINITY } = {}) {
    this.#faults.push({ fault, method, name, after, times, seen: 0 });
  }

  /** Lifts every injected fault and forgets the calls so far. */
  reset() {
    this.#faults = [];
    this.calls = [];
  }

  async #serve(request, response) {
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#open);
    response.setHeader("date", new Date(this.now()).toUTCString());
    response.on("close", () => this.#open--);
    const send = (status, body) =>
      response
        .writeHead(status, { "content-type": "application/json; charset=UTF-8" })
        .end(JSON.stringify(body));
    try {
      const { route, call } = await this.#callIn(request);
      this.calls.push(call);
      call.refused = !this.#admit(call);
      const fault = this.#faultFor(call);
      if (this.latencyMs > 0) await sleep(this.latencyMs);
      if (call.refused)
        throw new ApiError(403, "rateLimitExceeded", "Exceeded rate limits: too many api requests");
      const answer = () => route.handle(this, call);
      const body = await (fault ? fault(call, answer, response) : answer());
      if (body !== undefined) send(200, body);
      else if (!fault) send(204);
    } catch (error) {
      const { status, body } =
        error instanceof ApiError ? error : new ApiError(501, "notImplemented", error.stack);
      send(status, body);
    }
  }

  async #callIn(request) {
    const url = new URL(request.url, this.url);
    const segments = url.pathname
      .replace(/^\/bigquery\/v2/, "")
      .split("/")
      .slice(1)
      .map(decodeURIComponent);
    for (const route of this.routes) {
      const pattern = route.path[0] === "/" ? route.path.slice(1) : `projects/:projectId/${route.path}`;
      const params = route.verb === request.method && paramsOf(pattern, segments);
      if (!params) continue;
      const at = performance.now();
      const body = JSON.parse((await text(request)) || "{}");
      const name = [params.projectId, params.datasetId, params.tableId ?? params.routineId]
        .filter(Boolean)
        .join(".");
      const query = Object.fromEntries(url.searchParams);
      return {
        route,
        call: { method: route.method, name, params, query, body, headers: request.headers, at },
      };
    }
    throw new Error(`No route for ${request.method} ${request.url}`);
  }

  #admit({ method, at }) {
    if (this.rateLimit === Number.POSITIVE_INFINITY) return true;
    const lastSecond = (this.#admitted.get(method) ?? []).filter((time) => time > at - 1000);
    this.#admitted.set(method, lastSecond);
    return lastSecond.length < this.rateLimit && lastSecond.push(at) > 0;
  }

  #faultFor(call) {
    return this.#faults.find((rule) => {
      if ((rule.method ?? call.method) !== call.method || (rule.name ?? call.name) !== call.name)
        return false;
      rule.seen++;
      return rule.seen > rule.after && rule.seen <= rule.after + rule.times;
    })?.fault;
  }
}

function paramsOf(pattern, segments) {
  const parts = pattern.split("/");
  const fits =
    parts.length === segments.length && parts.every((part, i) => part[0] === ":" || part === segments[i]);
  return (
    fits &&
    Object.fromEntries(parts.flatMap((part, i) => (part[0] === ":" ? [[part.slice(1), segments[i]]] : [])))
  );
}
