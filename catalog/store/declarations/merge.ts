// Several nodes may stand for one table. Each thing comes from the first node that says it.
import type { ColumnProfile } from "#catalog/model/asset.ts";
import { columnFinder } from "#catalog/model/column-names.ts";
import type { DeclaredColumn, DeclaredNode } from "#catalog/model/declared.ts";
import type { Column } from "#catalog/model/facts.ts";
import type { DeclaringTool } from "#catalog/model/tools/registry.ts";
import { crawledColumns, crawledFacts } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { nodesOfAsset } from "./nodes.ts";

export function mergeWords(nodes: DeclaredNode[]) {
  const described = nodes.find(({ description }) => description);
  const owned = nodes.find(({ owners }) => owners.length > 0);
  const tagged = nodes.filter(({ tags }) => tags.length > 0);
  return {
    title: nodes.find(({ title }) => title)?.title,
    described: described && { description: described.description as string, describedIn: described.tool },
    owned: owned && { names: owned.owners, ownersIn: owned.tool },
    tagged: tagged[0] && { tags: [...new Set(tagged.flatMap(({ tags }) => tags))], tagsIn: tagged[0].tool },
  };
}

export type DeclaredWords = ReturnType<typeof mergeWords>;

/** By `keyOf` their paths. */
export function mergeColumns(nodes: DeclaredNode[], keyOf = (path: string) => path.toLowerCase()) {
  const merged = new Map<string, DeclaredColumn & { describedIn?: DeclaringTool }>();
  for (const { columns, tool } of nodes) {
    for (const { path, type, description, tags } of columns) {
      const known = merged.get(keyOf(path)) ?? { path };
      known.type ??= type;
      if (description && !known.description) Object.assign(known, { description, describedIn: tool });
      if (tags) known.tags = [...new Set([...(known.tags ?? []), ...tags])];
      merged.set(keyOf(path), known);
    }
  }
  return merged;
}

/** Declared text takes precedence over the warehouse's, which is often an older copy of it. */
export function withDeclaredText(columns: Column[], nodes: DeclaredNode[]): ColumnProfile[] {
  if (nodes.every((node) => node.columns.length === 0)) return columns;
  const find = columnFinder(columns);
  const declared = mergeColumns(nodes, (path) => find(path)[0]?.path ?? path);
  return columns.map((column) => {
    const { description, describedIn, tags } = declared.get(column.path) ?? {};
    return { ...column, ...(description && { description, describedIn }), ...(tags && { tags }) };
  });
}

/** The description without people's edits: declared text, or else the warehouse's. */
export function sourceDescription(catalog: Catalog, id: number): string | undefined {
  return (
    mergeWords(nodesOfAsset(catalog, id)).described?.description ?? crawledFacts(catalog, id).description
  );
}

export function sourceColumns(catalog: Catalog, id: number): ColumnProfile[] {
  return withDeclaredText(crawledColumns(catalog, id), nodesOfAsset(catalog, id));
}
