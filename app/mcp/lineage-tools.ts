import { z } from "zod";
import { resolveAsset } from "#catalog/access";
import { lineageQuery, listEdges, readFormulasOf } from "#catalog/lineage";
import { describeGaps } from "#catalog/model/lineage-gaps.ts";
import { readImpact } from "#catalog/presenters";
import { readAssetUsage } from "#catalog/usage";
import { shorten } from "./result.ts";
import { assetName, columnPath, dayOrNothing, ownersOf, rangeFields, tool, unlessPresent } from "./tool.ts";

const TOO_LARGE = "The graph is too large to follow to its end, so the counts are lower bounds.";
const USAGE_DAYS = 90;
const EXPRESSION_LENGTH = 600;
const FILTERS_SHOWN = 15;
const QUERY_LENGTH = 2_000;

export const getLineage = tool({
  name: "get_lineage",
  title: "Trace lineage",
  description:
    'Where an asset or column comes from ("up") and what is made from it ("down"), as edges in the direction ' +
    "that data flows, nearest first. `hops` is the distance from the asset. With `gaps`, it may be incomplete. To learn what a change would break " +
    "and whom to tell, use get_impact.",
  input: z.strictObject({
    name: assetName,
    column: columnPath.describe("To trace one column, with its expressions and filters; dotted if nested"),
    direction: lineageQuery.shape.direction.unwrap().default("up"),
    ...rangeFields(40, 200),
  }),
  answer(catalog, { name, column, direction, offset, limit }) {
    const {
      items: rows,
      total,
      truncated,
      gaps,
    } = listEdges(catalog, name, {
      column,
      direction,
      filter: "",
      limit,
      cursor: offset,
    });
    const items = rows.map(({ direction, near, far, hops, fromColumn, toColumn, flow, expression }) => {
      const [from, to] = direction === "up" ? [far, near] : [near, far];
      return {
        from: from.name,
        fromColumn,
        to: to.name,
        toColumn,
        flow,
        hops,
        expression: shorten(expression, EXPRESSION_LENGTH),
      };
    });
    const steps =
      column && direction !== "down" && offset === 0 ? readFormulasOf(catalog, name, column).steps : [];
    const filters = steps.flatMap(({ node, filters }) =>
      filters.map((filter) => ({ of: node.name, filter: shorten(filter, EXPRESSION_LENGTH) })),
    );
    return {
      facts: {
        name: resolveAsset(catalog, name).name,
        total,
        notice: truncated ? TOO_LARGE : null,
        gaps: describeGaps(gaps),
      },
      lists: {
        edges: { items, total, offset },
        ...(filters.length > 0 && {
          filters: { items: filters.slice(0, FILTERS_SHOWN), total: filters.length },
        }),
      },
    };
  },
});

export const getImpact = tool({
  name: "get_impact",
  title: "See what a change would break",
  description:
    "Everything downstream that changing or dropping an asset or column would reach, dashboards included, " +
    "nearest first, and the owners to tell. `breaks`: it stops working or being built after a drop or rename. " +
    "For a column, `effect` is `values` (columns are made from it), `rows` (it decides joins or filters), " +
    "`mention` (only named), `input` (built from something that breaks) or `possible` (not known in full). " +
    "With `gaps`, the list may be incomplete. Helios knows only what views, " +
    "logged jobs and connected tools show, so also check `ownReadersIn30Days`.",
  input: z.strictObject({
    name: assetName,
    column: columnPath.describe("To assess a change to one column; dotted if nested"),
    ...rangeFields(30, 200),
  }),
  answer(catalog, { name, column, offset, limit }) {
    // The report's first row is the asset itself, which is shown on the first page only.
    const paging = offset === 0 ? { limit: limit + 1 } : { cursor: offset + 1, limit };
    const impact = readImpact(catalog, name, { column, filter: "", ...paging });
    const {
      downstream: total,
      direct,
      breaking,
      dashboards,
      inUse,
      unowned,
      owners,
      ownerCount,
      truncated,
    } = impact;
    const pipelines = impact.pipelines.map(({ namespace, name }) => `${name} (${namespace})`);
    const itself = offset === 0 ? impact.items.shift() : undefined;
    const items = impact.items.map((row) => ({
      name: row.name,
      title: row.title,
      kind: row.kind ?? "not in the catalog",
      status: unlessPresent(row.status),
      hops: row.distance,
      breaks: row.breaks,
      effect: column && row.effect,
      columns: row.columns,
      owners: ownersOf(row.owners),
      readsIn30Days: row.reads,
    }));
    return {
      facts: {
        name: itself?.name,
        column: impact.column,
        ownReadersIn30Days: itself && (itself.readers?.count ?? "unknown"),
        ...{ total, direct, breaking, dashboards, inUse, unowned, notice: truncated ? TOO_LARGE : null },
        gaps: describeGaps(impact.gaps),
      },
      lists: {
        ownersToTell: { items: ownersOf(owners), total: ownerCount },
        ...(offset === 0 &&
          pipelines.length > 0 && {
            brokenPipelines: { items: pipelines.slice(0, limit), total: pipelines.length },
          }),
        affected: { items, total, offset },
      },
    };
  },
});

export const getUsage = tool({
  name: "get_usage",
  title: "See common joins and queries",
  description:
    `How a table or view was really used in the last ${USAGE_DAYS} days: the tables that it is most often ` +
    "joined to and on which keys, and its commonest queries, with their literal values taken out. Call it before " +
    "writing SQL. `observedDays` is how many of those days the job log covers: with 0, no reads means unknown.",
  input: z.strictObject({ name: assetName }),
  answer(catalog, { name }) {
    const usage = readAssetUsage(catalog, name, { days: USAGE_DAYS });
    const joins = usage.joins.map(({ name, keys, count }) => ({ with: name, on: keys, runs: count }));
    const queries = usage.queries.map(({ sql, count }) => ({ sql: shorten(sql, QUERY_LENGTH), runs: count }));
    return {
      facts: {
        name: resolveAsset(catalog, name).name,
        observedDays: usage.observed.days,
        reads: usage.reads,
        readers: usage.readerCount,
        lastRead: dayOrNothing(usage.lastReadAt),
      },
      lists: { commonestJoins: { items: joins }, commonestQueries: { items: queries } },
    };
  },
});
