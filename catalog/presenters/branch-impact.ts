// What merging a branch of a dbt project would break.

import type { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { LineageGraph } from "#catalog/lineage";
import { type Branch, type branchColumn, codeDigest } from "#catalog/model/branch.ts";
import { ancestorsOf, columnFinder } from "#catalog/model/column-names.ts";
import { fitsType, spellType } from "#catalog/model/column-types.ts";
import type { Column } from "#catalog/model/facts.ts";
import type { Edge } from "#catalog/model/graph.ts";
import { type LineageGap, lineageGap } from "#catalog/model/lineage-gaps.ts";
import { type System, systemOf } from "#catalog/model/systems.ts";
import { allNodes, assetsById, codeOf, crawledColumns, DeclaredGraph, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { findImpact } from "./impact.ts";

type BranchColumn = z.output<typeof branchColumn>;

interface Change {
  /** Null where the whole model is `removed`, or `moved` to another alias, schema or database. */
  column: string | null;
  change: "dropped" | "renamed" | "retyped" | "removed" | "moved";
  /** The types, or for a rename the names. */
  from?: string;
  to?: string;
}

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("."))).toLowerCase();

function columnChanges(before: Column[], after: BranchColumn[], system: System): Change[] {
  const [findBefore, findAfter] = [columnFinder(before), columnFinder(after)];
  const keepsType = (old: Column, { type, mode }: BranchColumn) =>
    !type ||
    !old.type ||
    (fitsType(spellType({ type, mode }), old, system) && (mode === "repeated") === (old.mode === "repeated"));
  // The fields of a struct are compared only where the branch lists some, so a dropped struct is one change.
  const listed = new Set(after.flatMap(({ path }) => ancestorsOf(path.toLowerCase())));
  const comparable = before.filter(
    ({ path }) => system.hasFlatColumns || !path.includes(".") || listed.has(parentOf(path)),
  );
  const gone = comparable.filter(({ path }) => findAfter(path).length === 0);
  const added = after.filter(({ path }) => findBefore(path).length === 0);

  /** A new column of its type that stands in its place, or that is the only one beside the only one to go. */
  function successorOf(old: Column) {
    const beside = <C extends BranchColumn>(all: C[]) =>
      all.filter(({ path }) => parentOf(path) === parentOf(old.path));
    const isOnlyPair = beside(gone).length === 1 && beside(added).length === 1;
    const next = isOnlyPair ? beside(added)[0] : beside(after)[beside(before).indexOf(old)];
    return next && added.includes(next) && keepsType(old, next) ? next.path : undefined;
  }

  return comparable.flatMap((old): Change | [] => {
    const column = old.path;
    const [kept] = findAfter(column);
    if (!kept) {
      const to = successorOf(old);
      return to ? { column, change: "renamed", from: column, to } : { column, change: "dropped" };
    }
    if (keepsType(old, kept)) return [];
    return {
      column,
      change: "retyped",
      from: spellType(old),
      to: spellType({ ...kept, type: kept.type ?? "" }),
    };
  });
}

const BUILT = ["model", "seed", "snapshot"];

export function readBranchImpact(catalog: VisibleCatalog, { project, nodes }: Branch) {
  const declared = new DeclaredGraph(wholeOf(catalog), allNodes(wholeOf(catalog)));
  const stored = declared.nodes.filter(
    (it) => it.project === project && it.relation && BUILT.includes(it.resourceType),
  );
  const assets = assetsById(
    catalog,
    stored.flatMap(({ assetId }) => assetId ?? []),
  );
  const inBranch = new Map(nodes.map((node) => [node.key, node]));
  const byName = new Map(nodes.map((node) => [node.configuredName, node]));
  const models = stored.flatMap((node) => {
    const asset = assets.get(node.assetId ?? 0);
    const own = inBranch.get(node.key);
    const hasMoved = Boolean(
      own?.configuredName && node.configuredName && own.configuredName !== node.configuredName,
    );
    // Another model may take the table over, as when a file is renamed and an alias keeps the table's name.
    const heir = (!own || hasMoved) && node.configuredName ? byName.get(node.configuredName) : undefined;
    return asset ? { node, asset, next: heir ?? own, isLeft: !heir && (!own || hasMoved) } : [];
  });
  if (models.length === 0)
    throw new HeliosError(
      "not-found",
      `The catalog has no model of the dbt project "${project}". Add it as a source.`,
    );

  // What the catalog knows of a rewritten model's SQL no longer holds. Its own columns are compared instead.
  const rewritten = new Set(
    models
      .filter(({ node, next }) => next?.code !== codeDigest(codeOf(catalog, node).raw))
      .map(({ asset }) => asset.id),
  );
  const isRewritten = ({ from, to }: Edge) => assets.has(from) && rewritten.has(to);
  const graph = new LineageGraph(catalog, isRewritten);
  // A `ref()` follows its model to another table, or into a CTE.
  const refs = new Set(
    models.flatMap(({ node }) =>
      declared.builtParentsOf(node).map(({ assetId }) => `${assetId} ${node.assetId}`),
    ),
  );
  const withoutRefs = (left: number) =>
    new LineageGraph(
      catalog,
      (edge) => isRewritten(edge) || (edge.from === left && refs.has(`${left} ${edge.to}`)),
    );

  const gaps: LineageGap[] = [];
  const seen = new Set<number>();
  let compared = 0;
  const changes = models.flatMap(({ asset, next, isLeft }) => {
    if (seen.has(asset.id)) return [];
    seen.add(asset.id);
    const before = crawledColumns(catalog, asset.id);
    const found: Change[] = isLeft ? [{ column: null, change: next ? "moved" : "removed" }] : [];
    const after = before.length > 0 ? next?.columns : undefined;
    if (after) found.push(...columnChanges(before, after, systemOf(asset.namespace)));
    else if (next && rewritten.has(asset.id)) gaps.push(lineageGap("uncompared", asset.name));
    if (after || isLeft) compared++;
    return found.map((change) => {
      const impact = findImpact(
        change.column ? graph : withoutRefs(asset.id),
        asset.name,
        change.column ?? undefined,
      );
      const readers = change.column
        ? impact.readersOfColumn()
        : impact.withReaders(impact.rows.slice(0, 1))[0]?.readers;
      for (const gap of impact.gaps) gaps.push(gap);
      return {
        name: asset.name,
        ...change,
        readerCount: readers?.count ?? null,
        items: impact.rows.slice(1),
        pipelines: impact.pipelines,
      };
    });
  });
  if (stored.some(({ assetId }) => assetId !== null && !assets.has(assetId)))
    gaps.push(lineageGap("restricted"));
  return {
    compared,
    changes,
    gaps: [...new Map(gaps.map((gap) => [`${gap.reason} ${gap.name}`, gap])).values()],
  };
}

export type BranchImpact = ReturnType<typeof readBranchImpact>;
