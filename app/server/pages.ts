import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createRequestHandler } from "@remix-run/express";
import type { ServerBuild } from "@remix-run/node";
import express, { Router } from "express";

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

  const render = createRequestHandler({
    build: { ...build, basename: basePath || "/", publicPath: `${basePath}/`, assets: JSON.parse(manifest) },
    mode: "production",
    getLoadContext: (_, response) => ({ ...response.locals.context }),
  });
  return { files, render, routes: build.routes };
}
