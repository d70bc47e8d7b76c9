import type { MetaFunction } from "@remix-run/node";
import { useHref, useLoaderData, useSearchParams } from "@remix-run/react";
import { Download } from "lucide-react";
import { listDatasets } from "#catalog/inventory/browse.ts";
import { Labelled } from "../features/curation/controls.tsx";
import { ImportCard } from "../features/curation/import-card.tsx";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";
import { Banner } from "../ui/banner.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Page, PageHeader } from "../ui/layout.tsx";

export const loader = pageLoader(({ catalog, caller }) => ({
  datasets: listDatasets(catalog, caller).map(({ name }) => name),
}));

export const meta: MetaFunction = ({ matches }) => pageTitle(matches, "Edit in a spreadsheet");

export default function BulkEdit() {
  const { datasets } = useLoaderData<typeof loader>();
  const chosen = useSearchParams()[0].get("name") ?? "";
  const isGuest = useShell().caller.role === "guest";
  return (
    <Page>
      <PageHeader
        title="Edit in a spreadsheet"
        description="Export descriptions, owners and tags, change the cells, and import the file. A column that you delete changes nothing; a cell that you empty withdraws what was written in Helios."
      />
      <Card title="Export">
        <form action={useHref("/api/v1/curation/export")} className="flex flex-wrap items-end gap-3">
          <Labelled label="Dataset">
            <select name="name" defaultValue={chosen} className="field w-72 max-w-full">
              <option value="">All datasets</option>
              {datasets.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Labelled>
          <Labelled label="Rows">
            <select name="columns" className="field">
              <option value="true">Assets and their columns</option>
              <option value="false">Assets only</option>
            </select>
          </Labelled>
          <Button type="submit">
            <Download aria-hidden /> Download CSV
          </Button>
        </form>
      </Card>
      {isGuest ? <Banner title="Sign in to import a file" /> : <ImportCard />}
    </Page>
  );
}
