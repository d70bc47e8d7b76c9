import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { endpoints } from "#app/api/endpoints.ts";

const app = resolve(import.meta.dirname, "../../app");

/** What pages call and the API does not, with the API call that gives the same. */
const EQUIVALENTS = {
  resumeSession: "GET /cleanup/reviews/{id}",
  editableTerm: "GET /terms/{id}",
  readOwner: "GET /owners/{owner}",
  readStewardship: "GET /stewardship",
  hasDeclarations: "GET /sources",
  summariseHealth: "GET /health",
  summariseConventions: "GET /conventions",
  crawledColumns: "GET /assets/{name}/columns",
  crawledFacts: "GET /assets/{name}",
  describeAsset: "GET /assets/{name}",
  searchDatasets: "GET /search",
};

/** The functions of `catalog/` to which these files hand the catalog or the caller. */
function functionsUsedIn(files) {
  return files.flatMap((file) => {
    const source = readFileSync(join(app, file), "utf8");
    return [...source.matchAll(/^import \{([^}]*)\} from "#catalog\/[\w-]+";/gm)].flatMap(([, names]) =>
      [...names.matchAll(/(\w+)(?: as (\w+))?/g)]
        .filter(([, name, local = name]) =>
          new RegExp(`\\b${local}\\(\\s*(\\w+\\.)?(catalog|caller|\\.\\.\\.)`).test(source),
        )
        .map(([, name]) => name),
    );
  });
}

const files = readdirSync(app, { recursive: true }).filter((file) => /\.tsx?$/.test(file));
const ofApi = new Set(functionsUsedIn(files.filter((file) => file.startsWith("api"))));
const ofPages = new Set(functionsUsedIn(files.filter((file) => /^(routes|features|root)/.test(file))));

test("the API does everything that a page or form does", () => {
  const onlyOfPages = [...ofPages].filter((name) => !ofApi.has(name));
  expect(ofPages.size).toBeGreaterThan(50);
  expect(onlyOfPages.sort()).toEqual(Object.keys(EQUIVALENTS).sort());
});

test("the calls that stand in for a page's function exist", () => {
  const calls = endpoints.map(({ method, path }) => `${method.toUpperCase()} ${path}`);
  expect(calls).toEqual(expect.arrayContaining(Object.values(EQUIVALENTS)));
});
