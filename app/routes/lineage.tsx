import { useLoaderData } from "@remix-run/react";
import { z } from "zod";
import { Page, PageHeader } from "#app/ui/index.ts";
import { listGaps, mapQuery, readFlow, readMap } from "#catalog/lineage";
import { hasRole } from "#catalog/model/caller.ts";
import { WarehouseMap } from "../features/lineage/dataset-map.tsx";
import { GapList, UnconnectedDatasets } from "../features/lineage/map-notes.tsx";
import { readSelectedEdge } from "../features/lineage/selection.server.ts";
import { unlessOnlyTheViewChanged } from "../features/lineage/use-address.ts";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader((request) => {
  const { catalog, caller, query } = request;
  const { filter, view } = query(mapQuery.extend({ view: z.string().optional() }));
  return {
    map: readMap(catalog, { filter, purpose: view === "list" ? "list" : "drawing", prefersExact: true }),
    flow: readSelectedEdge(request, (edge) => readFlow(catalog, edge)),
    gaps: hasRole(caller, "admin") ? listGaps(catalog) : null,
  };
});

export const shouldRevalidate = unlessOnlyTheViewChanged;

export const meta = pageTitle("Lineage");

export default function Lineage() {
  const { map, flow, gaps } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        title="Lineage"
        description="How data moves between datasets. Each table has its own lineage on its page."
      />
      <WarehouseMap map={map} flow={flow} />
      <UnconnectedDatasets map={map} />
      {gaps && <GapList gaps={gaps} />}
    </Page>
  );
}
