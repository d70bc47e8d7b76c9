import {
  formatExpansions,
  formatIds,
  type NodeExpansion,
  parseExpansions,
  parseIds,
} from "#catalog/model/explorer-state.ts";
import type { Direction } from "#catalog/model/graph.ts";
import { useAddress } from "./use-address.ts";

/** The graph's actions, each of which changes the URL. */
export function useExplorer(root: number) {
  const { params, change } = useAddress();
  const openings = parseExpansions(params.get("open"));
  const withColumns = parseIds(params.get("columns"));
  const [selected] = parseIds(params.get("node"));
  return {
    selected,
    withColumns,
    select: (node: number) =>
      change({ node: node === selected ? null : node, edge: null }, { replace: true }),
    open: (opening: NodeExpansion) => change({ open: formatExpansions([...openings, opening]) }),
    close: (node: number, direction: Direction) =>
      change({
        open: formatExpansions(openings.filter((it) => it.node !== node || it.direction !== direction)),
      }),
    showColumns: (node: number) => change({ columns: formatIds([...withColumns, node]) }),
    hideColumns: (node: number) => change({ columns: formatIds(withColumns.filter((id) => id !== node)) }),
    trace: (node: number, path: string | null) =>
      change({ column: path, of: path !== null && node !== root && node }),
  };
}

export type Explorer = ReturnType<typeof useExplorer>;
