import { useLoaderData } from "@remix-run/react";
import { readHistory } from "#catalog/inventory/history.ts";
import { dayOf } from "#catalog/model/time.ts";
import { SizeCharts, WarehouseEvents } from "../features/asset/crawl-history.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, caller, param }) => ({
  ...readHistory(catalog, caller, param("name")),
  today: dayOf(catalog.now()),
}));

export default function HistoryTab() {
  const { sizes, today, events, firstSeenAt } = useLoaderData<typeof loader>();
  return (
    <div className="space-y-4">
      <SizeCharts sizes={sizes} today={today} />
      <WarehouseEvents events={events} firstSeenAt={firstSeenAt} />
    </div>
  );
}
