import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import compression from "compression";
import express, { Router } from "express";
import { HeliosError, messageOf } from "#catalog/model/errors.ts";
import { apiRouter } from "../api/router.ts";
import type { PortalParts } from "./context.ts";
import { isLoopback, refuseForeignOrigin, requireLoopbackHost, securityHeaders } from "./guards.ts";
import { localAdministrator } from "./local-admin.ts";
import { loadPages } from "./pages.ts";
import { answerWithProblem } from "./problems.ts";
import type { ServerSettings } from "./settings.ts";

interface PortalOptions extends PortalParts {
  buildFolder: string;
  /** Made up, and returned as a link, when absent. */
  adminToken?: string;
}

const DRAIN_MS = 10_000;

export async function startPortal({ buildFolder, adminToken, ...parts }: PortalOptions) {
  const { host, basePath } = parts.server;
  if (!isLoopback(host)) {
    throw new HeliosError(
      "configuration",
      `Until sign-in is configured, Helios listens on loopback only, not on ${host}.`,
    );
  }
  const { logo } = parts.catalog.settings.platform;
  if (logo && !existsSync(logo))
    throw new HeliosError("configuration", `platform.logo names ${logo}, which does not exist.`);

  const token = adminToken || randomBytes(24).toString("base64url");
  const admin = localAdministrator(token, basePath);
  const pages = await loadPages(buildFolder, basePath);

  const portal = Router()
    .use(admin.routes, pages.files)
    .get("/logo", (_, response, next) => (logo ? response.sendFile(logo, { dotfiles: "allow" }) : next()))
    .use((_, response, next) => {
      // What follows depends on who asks.
      response.set("Cache-Control", "private, no-cache");
      next();
    })
    .use("/api/v1", apiRouter())
    .use(pages.render);

  const app = express()
    .disable("x-powered-by")
    .disable("etag")
    .set("query parser", "simple")
    .use(requireLoopbackHost, refuseForeignOrigin)
    .get(["/healthz", `${basePath}/healthz`], (_, response) => void response.json({ status: "ok" }))
    .use((request, response, next) => {
      admin.identify(parts.catalog, request).then((caller) => {
        response.locals.context = { ...parts, caller, nonce: randomBytes(16).toString("base64") };
        next();
      }, next);
    })
    .use(securityHeaders, compression())
    .use(basePath || "/", portal)
    .get("/", (_, response) => response.redirect(`${basePath}/`))
    .use(answerWithProblem(parts.logger));

  const server = await listen(app, parts.server);
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}${basePath}/`;
  return {
    url,
    adminUrl: adminToken ? undefined : `${url}sign-in?token=${token}`,
    close: () => drain(server),
  };
}

async function listen(app: express.Express, { host, port }: ServerSettings): Promise<Server> {
  const server = app.listen(port, host);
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
