import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { constants as zlib } from "node:zlib";
import compression from "compression";
import express, { Router } from "express";
import { asSeenBy, newSecret, peopleWithRole } from "#catalog/access";
import { GUEST } from "#catalog/model/caller.ts";
import { isLoopback } from "#catalog/util/encryption.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { apiRouter } from "../api/router.ts";
import type { PortalParts } from "./context.ts";
import {
  checkHostHeader,
  discardUnreadBody,
  handler,
  refuseForeignOrigin,
  securityHeaders,
} from "./guards.ts";
import { HTTP_LIMITS } from "./limits.ts";
import { loadMcp, mcpRouter } from "./mcp-router.ts";
import { createMetrics } from "./metrics.ts";
import { namePages, observeRequests } from "./observe.ts";
import { loadPages } from "./pages.ts";
import { answerWithProblem, methodNotAllowed } from "./problems.ts";
import type { ServerSettings } from "./settings.ts";
import { authenticate, loadSignInMethod } from "./sign-in/gate.ts";
import { Site } from "./site.ts";
import { isLongRequest } from "./workers/long-requests.ts";
import type { WorkerPool } from "./workers/pool.ts";

const SHORTEST_ADMIN_TOKEN = 24;

/** Refuses settings that would open the catalog to strangers, or shut out its own administrators. */
export function checkBeforeStart({ server, catalog }: PortalParts, adminToken: string | undefined): void {
  const { host, publicUrl, signIn } = server;
  const { platform, access, teams } = catalog.settings;
  const refuse = (message: string) => {
    throw new HeliosError("configuration", message);
  };
  if (platform.logo && !existsSync(platform.logo))
    refuse(`platform.logo names ${platform.logo}, which does not exist.`);

  if (!signIn) {
    if (!isLoopback(host))
      refuse(`Until sign-in is configured, Helios listens on loopback only, not on ${host}.`);
    if (publicUrl && !isLoopback(new URL(publicUrl).hostname))
      refuse(`Configure server.signIn before opening Helios at ${publicUrl}.`);
    return;
  }
  if (!publicUrl && !isLoopback(host))
    refuse("Set server.publicUrl to the address that people open, such as https://data.example.com.");
  if (access.admins.length === 0)
    refuse("With sign-in, access.admins must name at least one person or team.");
  const canSignIn = (name: string) =>
    name.includes("@") || teams.some((team) => team.name === name && team.groups.length > 0);
  if (!adminToken && !access.admins.some(canSignIn) && peopleWithRole(catalog, "admin").length === 0)
    refuse(
      `Nobody could administer Helios. Under teams, list the members or groups of ${access.admins.join(" or ")}.`,
    );
  if (adminToken && adminToken.length < SHORTEST_ADMIN_TOKEN)
    refuse(
      `With sign-in, HELIOS_ADMIN_TOKEN must have at least ${SHORTEST_ADMIN_TOKEN} characters, or be unset.`,
    );
}

interface PortalOptions extends PortalParts {
  buildFolder: string;
  workers: WorkerPool;
  /** Without sign-in it is made up, and returned as a link, when absent. */
  adminToken?: string;
}

// Its usual window takes 8 MB for each answer, and gains nothing on pages of this size.
const BROTLI = { [zlib.BROTLI_PARAM_LGWIN]: 17 };

/**
 * A smaller response fits in a connection's first packets anyway, and compressing it costs several trips to another
 * thread.
 */
const WORTH_COMPRESSING = 14_000;

const compressed = (threshold?: number) => compression({ threshold, brotli: { params: BROTLI } });

const DRAIN_MS = 10_000;

/** Google's load balancer reuses a connection for 600 s. Closing it sooner would fail a request now and then. */
const KEEP_ALIVE_MS = 620_000;

export async function startPortal({ buildFolder, adminToken, workers, ...parts }: PortalOptions) {
  checkBeforeStart(parts, adminToken);
  const { host, basePath, publicUrl, signIn } = parts.server;
  const token = adminToken || newSecret();
  const pages = await loadPages(buildFolder, basePath);
  await loadMcp();
  const createMethod = await loadSignInMethod(signIn, token);

  // The port may be chosen by the system, and cookies and links need it.
  const server = await listen(parts.server);
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}${basePath}/`;
  const site = new Site(publicUrl ? `${new URL(publicUrl).origin}${basePath}/` : url);
  server.on(
    "request",
    createApp(parts, pages, workers, authenticate({ ...parts, site }, createMethod, token)),
  );
  return {
    url,
    publicUrl: site.url,
    adminUrl: adminToken || signIn ? undefined : `${site.url}sign-in?token=${token}`,
    close: () => drain(server),
  };
}

function createApp(
  parts: PortalParts,
  pages: Awaited<ReturnType<typeof loadPages>>,
  workers: WorkerPool,
  gate: Router,
) {
  const { server } = parts;
  const { basePath } = server;
  const { logo } = parts.catalog.settings.platform;
  const metrics = createMetrics();

  const render = handler(async (request, response, next) => {
    const isLong = isLongRequest(request.method, request.route?.path ?? "");
    await (isLong ? workers.forward(request, response) : pages.render(request, response, next));
  });

  const portal = Router()
    .use("/static", compressed())
    .use(pages.files)
    .use(compressed(WORTH_COMPRESSING))
    .get("/logo", (_, response, next) => (logo ? response.sendFile(logo, { dotfiles: "allow" }) : next()))
    .use((_, response, next) => {
      // What follows depends on who asks. Back shows a stored page without asking again, even under `no-cache`.
      response.set("Cache-Control", "private, no-store");
      next();
    })
    .use(gate)
    .use("/api/v1", apiRouter(workers))
    .use(mcpRouter(workers))
    .get("/metrics", metrics.answer)
    .use(({ method }, response, next) =>
      next(method === "GET" || method === "HEAD" ? undefined : methodNotAllowed(response, ["GET"])),
    )
    .use(namePages(pages.patterns), render);

  return express()
    .disable("x-powered-by")
    .disable("etag")
    .set("query parser", "simple")
    .set("trust proxy", server.proxies)
    .use(observeRequests(parts.logger, metrics, basePath))
    .use((_, response, next) => {
      const nonce = randomBytes(16).toString("base64");
      response.locals.context = {
        ...parts,
        catalog: asSeenBy(parts.catalog, GUEST),
        caller: GUEST,
        isPreview: false,
        nonce,
      };
      next();
    })
    .use(securityHeaders(server), discardUnreadBody, checkHostHeader(server), refuseForeignOrigin(server))
    .get(["/healthz", `${basePath}/healthz`], (_, response) => void response.json({ status: "ok" }))
    .use(basePath || "/", portal)
    .get("/", (_, response) => response.redirect(`${basePath}/`))
    .use(answerWithProblem(parts.logger));
}

async function listen({ host, port }: ServerSettings): Promise<Server> {
  const server = createServer({ ...HTTP_LIMITS, keepAliveTimeout: KEEP_ALIVE_MS }).listen(port, host);
  try {
    await once(server, "listening");
    return server;
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const cause = isTaken
      ? `Port ${port} is already in use`
      : `Cannot listen on ${host}:${port} (${messageOf(error)})`;
    throw new HeliosError("unavailable", `${cause}. Choose another with --port.`);
  }
}

/** Lets requests under way finish. Connections go as they fall idle, since browsers would keep them open. */
async function drain(server: Server): Promise<void> {
  const deadline = Date.now() + DRAIN_MS;
  const sweep = setInterval(
    () => (Date.now() < deadline ? server.closeIdleConnections() : server.closeAllConnections()),
    50,
  );
  await once(server.close(), "close");
  clearInterval(sweep);
}
