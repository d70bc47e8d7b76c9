import { useLoaderData } from "@remix-run/react";
import { impactQuery, readImpact } from "#catalog/presenters";
import { LostColumn } from "../features/lineage/column-picker.tsx";
import { ImpactReport } from "../features/lineage/impact-report.tsx";
import { readAssetAndColumns } from "../features/lineage/selection.server.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader((request) => {
  const { catalog, query, paging } = request;
  const { column, ...subject } = readAssetAndColumns(request);
  const impact = readImpact(catalog, subject.name, { ...query(impactQuery), column, ...paging(50) });
  return { ...subject, impact };
});

export default function ImpactTab() {
  const { lostColumn, ...report } = useLoaderData<typeof loader>();
  return (
    <div className="space-y-4">
      <LostColumn path={lostColumn} />
      <ImpactReport {...report} />
    </div>
  );
}
