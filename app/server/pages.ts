import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { createRequestHandler } from "@remix-run/express";
import type { ServerBuild } from "@remix-run/node";
import express, { type RequestHandler, Router } from "express";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";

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
    render: rendererBySection(moved),
    patterns: Object.keys(build.routes).map((id) => patternOf(build, id)),
  };
}

/** As in `/assets/:name/usage`. */
function patternOf(build: ServerBuild, id: string): string {
  const { parentId, path } = build.routes[id] ?? {};
  return posix.join(parentId ? patternOf(build, parentId) : "/", path ?? "");
}

const sectionOf = (path: string) => path.split("/")[1] ?? "";

/** The root, the landing page and the page for unknown addresses. */
const SHARED_SECTIONS = ["", "*"];

/** The router decodes a path, and then takes `/\name` or `//name` for another site (GHSA-wrjc-x8rr-h8h6). */
const LIKE_A_HOST = /^\/(%0[9ad])*([/\\]|%5c)/i;

/** Remix ranks and tries all its routes twice for each request, so each section has a handler with only its own. */
function rendererBySection(build: ServerBuild): RequestHandler {
  const rendererOf = (routes: ServerBuild["routes"]) =>
    createRequestHandler({
      build: { ...build, routes },
      mode: "production",
      getLoadContext: (_, response) => ({ ...response.locals.context }),
    });
  const bySection = groupBy(
    Object.entries(build.routes).map((entry) => [sectionOf(patternOf(build, entry[0])), entry]),
  );
  const renderers = new Map(
    [...bySection.keys()].map((section) => {
      const routes = [...SHARED_SECTIONS, section].flatMap((each) => bySection.get(each) ?? []);
      return [section, rendererOf(Object.fromEntries(routes))];
    }),
  );
  // Remix also finds a section that is spelt in capitals or with escapes.
  const ofAll = rendererOf(build.routes);
  return (request, response, next) => {
    if (LIKE_A_HOST.test(request.path))
      throw new HeliosError("not-found", "There is no page at this address.");
    return (renderers.get(sectionOf(request.path)) ?? ofAll)(request, response, next);
  };
}
