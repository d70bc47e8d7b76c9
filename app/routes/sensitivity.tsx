import { useLoaderData } from "@remix-run/react";
import { Page, PageHeader } from "#app/ui/index.ts";
import { findingsQuery, listFindings } from "#catalog/sensitivity";
import { FindingList } from "../features/sensitivity/finding-list.tsx";
import { KindSwitch } from "../features/sensitivity/kind-switch.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const chosen = query(findingsQuery);
  return { ...listFindings(catalog, { ...chosen, ...paging(100) }), query: chosen };
});

export const meta = pageTitle("Sensitive data");

export default function Sensitivity() {
  const list = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/stewardship", label: "Stewardship" }}
        title="Sensitive data"
        description="Judged from schemas and lineage. Helios never reads a row."
      />
      <KindSwitch current={list.query.kind} open={list.open} />
      <FindingList key={list.query.kind} {...list} />
    </Page>
  );
}
