// Which code may import which. docs/contributing/architecture.md gives the reasons.

/** The folders of `catalog/`, from the bottom up. Each may import those before it. */
export const FLOORS = [
  "util",
  "model",
  "store",
  "access",
  "inventory",
  "alternatives",
  "notifications",
  "lineage",
  "usage",
  "glossary",
  "curation",
  "declared",
  "sensitivity",
  "search",
  "write-back",
  "conventions",
  "cleanup",
  "cost",
  "stewardship",
  "onboarding",
  "health",
  "sources",
  "administration",
  "recovery",
  "presenters",
  "background",
];

/** These have no entry file: the browser and the sources use them too, and must load nothing else. */
const OPEN = "util|model";

/** By top folder, the others that it may import. */
const LAYERS = {
  db: [],
  catalog: ["db"],
  app: ["catalog"],
  crawler: ["catalog"],
  demo: ["catalog", "db"],
  cli: ["app", "crawler", "demo", "catalog", "db"],
};

const anyOf = (folders) => `(${folders.join("|")})`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    ...Object.entries(LAYERS).map(([layer, allowed]) =>
      forbid(
        "layer-order",
        { path: `^${layer}/` },
        { path: `^${anyOf([...Object.keys(LAYERS), "tests"])}/`, pathNot: `^${anyOf([layer, ...allowed])}/` },
      ),
    ),
    forbid(
      "sources-only-report",
      { path: "^crawler/(sources|sql)/" },
      { path: "^(catalog|crawler)/", pathNot: `^(catalog/(${OPEN})|crawler/(sources|sql))/` },
    ),
    ...FLOORS.map((floor, index) =>
      forbid(
        "floor-order",
        { path: `^catalog/${floor}/` },
        { path: "^catalog/", pathNot: `^catalog/${anyOf(FLOORS.slice(0, index + 1))}/` },
      ),
    ),
    forbid("floor-is-listed", { path: "^catalog/", pathNot: `^catalog/${anyOf(FLOORS)}/` }, {}),
    forbid(
      "entry-file-only",
      { path: "^(catalog/[^/]+|[^/]+)/" },
      { path: "^catalog/", pathNot: ["^$1/", `^catalog/(${OPEN})/`, "^catalog/[^/]+/index\\.ts$"] },
    ),
    forbid("no-cycle", { path: "^catalog/" }, { circular: true }),
    // The rules of a grammar call each other, so elsewhere the files of one folder may.
    forbid(
      "no-cycle",
      { path: "^(.+)/[^/]+$" },
      { circular: true, via: { pathNot: "^$1/[^/]+$" }, viaOnly: { dependencyTypesNot: ["type-only"] } },
    ),
  ],
  options: {
    includeOnly: `^${anyOf([...Object.keys(LAYERS), "tests"])}/`,
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "default"] },
  },
};
