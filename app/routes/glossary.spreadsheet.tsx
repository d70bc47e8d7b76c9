import { Download } from "lucide-react";
import { Banner, Button, ErrorLine, Page, PageHeader } from "#app/ui/index.ts";
import { ImportCard } from "../features/curation/import-card.tsx";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";
import { useDownload } from "../use-api.ts";

export const meta = pageTitle("The glossary in a spreadsheet");

export default function GlossarySpreadsheet() {
  const { download, busy, error } = useDownload();
  const isGuest = useShell().caller.role === "guest";
  return (
    <Page>
      <PageHeader
        parent={{ to: "/glossary", label: "Glossary" }}
        title="The glossary in a spreadsheet"
        description="A file needs the columns “term” and “definition”. A row edits the term of that name, or adds it. A glossary exported from OpenMetadata works too."
        actions={
          <Button disabled={busy} onClick={() => download("/glossary/export")}>
            <Download aria-hidden /> Export CSV
          </Button>
        }
      />
      <ErrorLine error={error} />
      {isGuest ? <Banner title="Sign in to import a file" /> : <ImportCard of="glossary" />}
    </Page>
  );
}
