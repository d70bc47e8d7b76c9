// The graph's state as it is encoded in the URL. The browser loads this file, so it imports no code.
import type { Direction, Edge } from "./graph.ts";

/** Showing a node's neighbours on one side or, with `member`, more of the group that holds that node. */
export interface NodeExpansion {
  node: number;
  direction: Direction;
  member?: number;
}

// Dots separate the items, since a URL leaves them unescaped: `open=12u.15d.15d40`.
const itemsOf = (text: string | null | undefined) => text?.split(".") ?? [];

export function parseExpansions(text: string | null | undefined): NodeExpansion[] {
  return itemsOf(text).flatMap((item) => {
    const [, node, side, member] = /^(-?\d+)([ud])(-?\d+)?$/.exec(item) ?? [];
    if (!node) return [];
    return {
      node: Number(node),
      direction: side === "u" ? "up" : "down",
      ...(member && { member: Number(member) }),
    };
  });
}

export function formatExpansions(openings: NodeExpansion[]): string {
  return openings.map(({ node, direction, member = "" }) => `${node}${direction[0]}${member}`).join(".");
}

export function parseIds(text: string | null | undefined): number[] {
  return itemsOf(text)
    .filter((item) => /^-?\d{1,15}$/.test(item))
    .map(Number);
}

export const formatIds = (ids: number[]): string => ids.join(".");

export function parseEdge(text: string | null | undefined): Edge | undefined {
  const [from, to] = parseIds(text);
  return from === undefined || to === undefined ? undefined : { from, to };
}

export const formatEdge = ({ from, to }: Edge): string => formatIds([from, to]);
