import { useLoaderData } from "@remix-run/react";
import { impactQuery, readImpact } from "#catalog/presenters";
import { ImpactReport } from "../features/lineage/impact-report.tsx";
import { readAssetAndColumns } from "../features/lineage/selection.server.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader((request) => {
  const { catalog, query, paging } = request;
  const subject = readAssetAndColumns(request);
  return { ...subject, impact: readImpact(catalog, subject.name, { ...query(impactQuery), ...paging(50) }) };
});

export default function ImpactTab() {
  return <ImpactReport {...useLoaderData<typeof loader>()} />;
}
