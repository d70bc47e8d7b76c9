import { useLoaderData } from "@remix-run/react";
import { listEdits } from "#catalog/curation";
import { readHistory } from "#catalog/inventory";
import { dayOf } from "#catalog/util/time.ts";
import { SizeCharts, WarehouseEvents } from "../features/asset/crawl-history.tsx";
import { EditHistory } from "../features/curation/edit-history.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, param, paging }) => ({
  ...readHistory(catalog, param("name")),
  edits: listEdits(catalog, param("name"), paging(50, "before")),
  today: dayOf(catalog.now()),
}));

export default function HistoryTab() {
  const { sizes, today, events, firstSeenAt, edits } = useLoaderData<typeof loader>();
  return (
    <div className="space-y-4">
      <SizeCharts sizes={sizes} today={today} />
      <EditHistory {...edits} />
      <WarehouseEvents events={events} firstSeenAt={firstSeenAt} />
    </div>
  );
}
