import { redirect } from "@remix-run/node";
import { z } from "zod";
import { withParams } from "#app/paths.ts";
import type { PageRequest } from "#app/route.server.ts";
import { resolveAsset } from "#catalog/access";
import { parseEdge } from "#catalog/model/explorer-state.ts";
import type { Edge } from "#catalog/model/graph.ts";
import { crawledColumns } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";

/** Calls `read` for the edge in the URL. A saved link may outlive its edge, and then selects nothing. */
export function readSelectedEdge<Detail>(
  { query }: PageRequest,
  read: (edge: Edge) => Detail,
): Detail | null {
  const edge = parseEdge(query(z.object({ edge: z.string().optional() })).edge);
  try {
    return edge ? read(edge) : null;
  } catch (error) {
    if (error instanceof HeliosError && error.code === "not-found") return null;
    throw error;
  }
}

/** The table that a tab is about, and the columns to choose from. A dataset's lineage is on the map. */
export function readAssetAndColumns({ catalog, param }: PageRequest) {
  const { id, name, kind } = resolveAsset(catalog, param("name"));
  if (kind === "dataset") throw redirect(`/lineage${withParams("", { filter: name })}`);
  return { name, columns: crawledColumns(catalog, id).map(({ path }) => path) };
}
