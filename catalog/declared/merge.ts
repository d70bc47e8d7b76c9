// Several nodes may stand for one table. Each thing comes from the first node that says it.
import type { ColumnProfile } from "../model/asset.ts";
import type { DeclaredColumn, DeclaredNode, DeclaringTool } from "../model/declared.ts";
import type { Column } from "../model/facts.ts";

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

/** By path in lower case. */
export function mergeColumns(nodes: DeclaredNode[]) {
  const merged = new Map<string, DeclaredColumn & { describedIn?: DeclaringTool }>();
  for (const { columns, tool } of nodes) {
    for (const { path, type, description, tags } of columns) {
      const known = merged.get(path.toLowerCase()) ?? { path };
      known.type ??= type;
      if (description && !known.description) Object.assign(known, { description, describedIn: tool });
      if (tags) known.tags = [...new Set([...(known.tags ?? []), ...tags])];
      merged.set(path.toLowerCase(), known);
    }
  }
  return merged;
}

/** Declared text stands before the warehouse's, which is often an older copy of it. */
export function withDeclaredText(columns: Column[], nodes: DeclaredNode[]): ColumnProfile[] {
  const declared = mergeColumns(nodes);
  if (declared.size === 0) return columns;
  return columns.map((column) => {
    const { description, describedIn, tags } = declared.get(column.path.toLowerCase()) ?? {};
    return { ...column, ...(description && { description, describedIn }), ...(tags && { tags }) };
  });
}
