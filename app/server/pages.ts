import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { createRequestHandler } from "@remix-run/express";
import type { ServerBuild } from "@remix-run/node";
import express, { type RequestHandler, Router } from "express";
import { HeliosError } from "#catalog/util/errors.ts";

const FOR_A_YEAR = { immutable: true, maxAge: "1y" };

/** The Remix build, with every address in it moved under `basePath`. */
export async function loadPages(buildFolder: string, basePath: string) {
  const build: ServerBuild = await import(pathToFileURL(join(buildFolder, "..", "cli", "pages.js")).href);
  const manifest = JSON.stringify(build.assets).replaceAll('"/static/', `"${basePath}/static/`);

  const client = join(buildFolder, "client");
  const publicFiles = readdirSync(client).flatMap((name) => (name.includes(".") ? `/${name}` : []));

  const files = Router()
    .get(build.assets.url, (_, response) => {
      response.type("js").set("Cache-Control", "public, max-age=31536000, immutable");
      response.send(`window.__remixManifest=${manifest};`);
    })
    .use("/static", express.static(join(client, "static"), FOR_A_YEAR))
    // By name, so that no other request waits for a look at the disk.
    .get(publicFiles, express.static(client, { maxAge: "1h" }));

  const moved = {
    ...build,
    basename: basePath || "/",
    publicPath: `${basePath}/`,
    assets: JSON.parse(manifest),
  };
  return {
    files,
    render: rendererOf(moved),
    patterns: Object.keys(build.routes).map((id) => patternOf(build, id)),
  };
}

/** As in `/assets/:name/usage`. */
function patternOf(build: ServerBuild, id: string): string {
  const { parentId, path } = build.routes[id] ?? {};
  return posix.join(parentId ? patternOf(build, parentId) : "/", path ?? "");
}

/** The router decodes a path, and then takes `/\name` or `//name` for another site (GHSA-wrjc-x8rr-h8h6). */
const LIKE_A_HOST = /^\/(%0[9ad])*([/\\]|%5c)/i;

function rendererOf(build: ServerBuild): RequestHandler {
  const render = createRequestHandler({
    build,
    mode: "production",
    getLoadContext: (_, response) => ({ ...response.locals.context }),
  });
  return (request, response, next) => {
    if (LIKE_A_HOST.test(request.path))
      throw new HeliosError("not-found", "There is no page at this address.");
    return render(request, response, next);
  };
}
