import { useLoaderData } from "@remix-run/react";
import { impactQuery, readImpact } from "#catalog/presenters";
import { ImpactReport } from "../features/lineage/impact-report.tsx";
import { readSubject } from "../features/lineage/selection.server.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader((request) => {
  const { catalog, query } = request;
  const subject = readSubject(request);
  return { ...subject, impact: readImpact(catalog, subject.name, query(impactQuery)) };
});

export default function ImpactTab() {
  return <ImpactReport {...useLoaderData<typeof loader>()} />;
}
