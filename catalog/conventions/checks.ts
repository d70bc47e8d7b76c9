import { readColumns, readProfile } from "#catalog/inventory";
import type { RuleName } from "#catalog/model/convention-rules.ts";
import { type Catalog, crawledFacts, stateOf } from "#catalog/store";
import { daysAgo, everyRead, RECENT_DAYS } from "#catalog/usage";
import { countOf, formatBytes } from "#catalog/util/format.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import type { CheckedModel } from "./subjects.ts";

/** The message names only the checked model and `other`, so that it can be hidden whenever they are. */
interface Violation {
  message: string;
  other?: CheckedModel;
}

type Check = (subject: CheckedModel, catalog: Catalog) => Violation[];

const when = (isBroken: unknown, message: string): Violation[] => (isBroken ? [{ message }] : []);

/** One violation for each parent that `isForbidden`. */
function reading({ parents }: CheckedModel, isForbidden: (parent: CheckedModel) => unknown): Violation[] {
  return [...parents].filter(isForbidden).map((other) => ({
    other,
    message: `It reads ${other.name}${other.layer ? `, in ${other.layer.name}` : ""}.`,
  }));
}

const isWork = ({ shortName }: CheckedModel) => /^work_/i.test(shortName);
const isDashboard = ({ asset }: CheckedModel) => asset?.kind === "dashboard";
const isModel = (subject: CheckedModel) => subject.role !== "source" && !isDashboard(subject);
const homeOf = ({ node, asset }: CheckedModel) => node?.folder ?? `dataset ${asset?.datasetId}`;
const withRole = (subjects: Set<CheckedModel>, role: CheckedModel["role"]) =>
  [...subjects].filter((it) => it.role === role);

const namePatterns = stateOf(
  "layer names",
  (catalog) =>
    new Map(
      catalog.settings.layers.map(({ name, names }) => [name, matchesAny(names, { ignoreCase: true })]),
    ),
);

/** How many work models lead up to this one, itself included. It stops counting past `most`. */
function workChainLength(subject: CheckedModel, most: number): number {
  let length = 0;
  for (let step = new Set([subject]); step.size > 0 && length <= most; length++) {
    step = new Set([...step].flatMap(({ parents }) => [...parents].filter(isWork)));
  }
  return length;
}

function queriesByHand(catalog: Catalog, assetId: number): number {
  const reads = [...everyRead(catalog, { ids: [assetId], since: daysAgo(catalog, RECENT_DAYS) })];
  return reads.reduce(
    (sum, { reader, route, count }) => sum + (reader.kind === "person" && route === "direct" ? count : 0),
    0,
  );
}

function undocumented(catalog: Catalog, { asset, node }: CheckedModel): string[] {
  const description = asset ? readProfile(catalog, asset.id).description : node?.description;
  const bare = (asset ? readColumns(catalog, asset.id) : (node?.columns ?? [])).filter(
    (column) => !column.description,
  );
  const examples = bare
    .slice(0, 3)
    .map(({ path }) => path)
    .join(", ");
  return [
    !description && "It has no description.",
    bare.length > 0 &&
      `${countOf(bare.length, "column has", "columns have")} none: ${examples}${bare.length > 3 ? " and others" : ""}.`,
  ].filter((sentence) => sentence !== false);
}

export const CHECKS: Record<RuleName, Check> = {
  "source-read-outside-staging": (it) =>
    reading(
      it,
      ({ role }) =>
        role === "source" && isModel(it) && it.role !== "staging" && it.node?.resourceType !== "snapshot",
    ),

  "staging-one-to-one"(it) {
    const sources = it.role === "staging" ? withRole(it.parents, "source").length : 0;
    const models = it.role === "source" ? withRole(it.children, "staging").length : 0;
    return [
      ...when(sources > 1, `It reads ${sources} sources.`),
      ...when(models > 1, `${models} staging models read it.`),
    ];
  },

  "staging-reads-other-layer": (it) =>
    reading(
      it,
      ({ layer, role }) => it.role === "staging" && layer && role !== "source" && role !== "staging",
    ),

  "staging-read-outside-core": (it) => reading(it, ({ role }) => role === "staging" && it.role === "mart"),

  "mart-without-core": (it) =>
    when(
      it.role === "mart" &&
        it.parents.size > 0 &&
        ![...it.parents].some((parent) => parent.role === "core" || isWork(parent)),
      "None of its parents is in core.",
    ),

  "mart-reads-mart": (it) =>
    reading(it, (parent) => it.role === "mart" && parent.role === "mart" && !isWork(parent)),

  "exposure-off-marts": (it, catalog) =>
    reading(
      it,
      (parent) =>
        isDashboard(it) &&
        !isDashboard(parent) &&
        parent.role !== "mart" &&
        catalog.settings.layers.some(({ role }) => role === "mart"),
    ),

  "layer-name"(it, catalog) {
    const { layer, shortName } = it;
    const fits = !layer?.names.length || isWork(it) || namePatterns(catalog).get(layer.name)?.(shortName);
    return when(!fits, `Names in ${layer?.name} look like ${layer?.names.join(" or ")}.`);
  },

  "folder-depth"({ node }, { settings }) {
    const depth = node?.folder ? node.folder.split("/").length : 0;
    return when(
      depth > settings.conventions.maxFolderDepth,
      `Its folder is ${depth} deep, and the limit is ${settings.conventions.maxFolderDepth}.`,
    );
  },

  "work-used-outside": (it) => reading(it, (parent) => isWork(parent) && homeOf(parent) !== homeOf(it)),

  "work-chain"(it, { settings }) {
    const most = settings.conventions.maxWorkChain;
    return when(
      isWork(it) && workChainLength(it, most) > most,
      `It ends a chain of more than ${most} work models.`,
    );
  },

  "work-queried-by-hand"(it, catalog) {
    const count = isWork(it) && it.asset ? queriesByHand(catalog, it.asset.id) : 0;
    return when(
      count > catalog.settings.conventions.maxWorkQueries,
      `People queried it ${count} times in ${RECENT_DAYS} days.`,
    );
  },

  "source-freshness": ({ node }) =>
    when(
      node?.resourceType === "source" && !node.freshness?.warnAfterMs && !node.freshness?.errorAfterMs,
      "It has no freshness limit.",
    ),

  "source-partitioned"({ role, asset }, catalog) {
    const size = role === "source" && asset?.kind === "table" ? (asset.sizeBytes ?? 0) : 0;
    const isLarge = size >= catalog.settings.conventions.largeSourceGiB * 2 ** 30;
    if (!isLarge || !asset) return [];
    const { partitioning, partitionKey } = crawledFacts(catalog, asset.id);
    return when(!partitioning && !partitionKey, `It holds ${formatBytes(size)} in one piece.`);
  },

  "staging-documented"(it, catalog) {
    const lacks = it.role === "staging" ? undocumented(catalog, it) : [];
    return when(lacks.length > 0, lacks.join(" "));
  },

  untested: ({ role, node }) =>
    when(
      (role === "staging" || role === "core") && node?.resourceType === "model" && node.tests.length === 0,
      "No test is declared on it.",
    ),
};
