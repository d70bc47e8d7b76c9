import { useHref, useSearchParams } from "@remix-run/react";
import { Download } from "lucide-react";
import { type FormEvent, useState } from "react";
import { Banner, Button, Card, ErrorLine, Labelled, Page, PageHeader } from "#app/ui/index.ts";
import { ImportCard } from "../features/curation/import-card.tsx";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";
import { withParams } from "../paths.ts";
import { useDownload, useLookUp } from "../use-api.ts";

export const meta = pageTitle("Edit in a spreadsheet");

export default function BulkEdit() {
  const [dataset, setDataset] = useState(useSearchParams()[0].get("name") ?? "");
  const found = useLookUp<{ items: { name: string }[] }>(
    `/datasets${withParams("", { filter: dataset.trim(), limit: 20 })}`,
  );
  const { download, busy, error } = useDownload();
  function exportFile(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const columns = String(new FormData(event.currentTarget).get("columns"));
    void download(`/curation/export${withParams("", { name: dataset.trim(), columns })}`);
  }
  const isGuest = useShell().caller.role === "guest";
  return (
    <Page>
      <PageHeader
        parent={{ to: "/stewardship", label: "Stewardship" }}
        title="Edit in a spreadsheet"
        description="Export what is known of your data, change the cells, and import the file. A column that you delete changes nothing; a cell that you empty withdraws what was written in Helios. You can also import the CSV files of DataHub and OpenMetadata."
      />
      <Card title="Export">
        <form
          action={useHref("/api/v1/curation/export")}
          onSubmit={exportFile}
          className="flex flex-wrap items-end gap-3"
        >
          <Labelled label="Dataset">
            <input
              name="name"
              list="datasets"
              placeholder="All datasets"
              autoComplete="off"
              value={dataset}
              onChange={({ target }) => setDataset(target.value)}
              className="field w-72 max-w-full"
            />
          </Labelled>
          <datalist id="datasets">
            {found?.items.map(({ name }) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          <Labelled label="Rows">
            <select name="columns" className="field">
              <option value="true">Assets and their columns</option>
              <option value="false">Assets only</option>
            </select>
          </Labelled>
          <Button type="submit" disabled={busy}>
            <Download aria-hidden /> Export CSV
          </Button>
          <ErrorLine error={error} />
        </form>
      </Card>
      {isGuest ? <Banner title="Sign in to import a file" /> : <ImportCard of="curation" />}
    </Page>
  );
}
