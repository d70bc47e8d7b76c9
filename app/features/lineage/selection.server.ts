import { redirect } from "@remix-run/node";
import { z } from "zod";
import { withParams } from "#app/paths.ts";
import type { PageRequest } from "#app/route.server.ts";
import { resolveAsset } from "#catalog/access";
import { columnParam, resolveColumn, Schemas } from "#catalog/lineage";
import { parseEdge } from "#catalog/model/explorer-state.ts";
import type { Edge } from "#catalog/model/graph.ts";
import { crawledColumns } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";

function unlessGone<Found>(read: () => Found): Found | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof HeliosError && error.code === "not-found") return null;
    throw error;
  }
}

/** Calls `read` for the edge in the URL. A saved link may outlive its edge, and then selects nothing. */
export function readSelectedEdge<Detail>(
  { query }: PageRequest,
  read: (edge: Edge) => Detail,
): Detail | null {
  const edge = parseEdge(query(z.object({ edge: z.string().optional() })).edge);
  return edge ? unlessGone(() => read(edge)) : null;
}

const chosenColumn = z.object({ column: columnParam, of: z.string().optional() });

/**
 * The table that a tab is about, the columns to choose from and the chosen one. A saved link may outlive its column,
 * and then shows the whole table. A dataset's lineage is on the map.
 */
export function readAssetAndColumns({ catalog, param, query }: PageRequest) {
  const asset = resolveAsset(catalog, param("name"));
  const { id, name, kind } = asset;
  if (kind === "dataset") throw redirect(`/lineage${withParams("", { filter: name })}`);
  const { column, of } = query(chosenColumn);
  const isLost = column && !of && !unlessGone(() => resolveColumn(new Schemas(catalog), asset, column));
  return {
    name,
    columns: crawledColumns(catalog, id).map(({ path }) => path),
    column: isLost ? undefined : column,
    lostColumn: isLost ? column : undefined,
  };
}
