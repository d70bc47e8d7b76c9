import { useLoaderData } from "@remix-run/react";
import { useState } from "react";
import { z } from "zod";
import { FormError, Page, PageHeader } from "#app/ui/index.ts";
import { listWrites, type PendingAsset, previewWriteBack, type writeBack } from "#catalog/write-back";
import { pageTitle } from "../features/shell/shell-data.ts";
import { OutcomeBanner, WriteRecord } from "../features/write-back/outcomes.tsx";
import { PendingChanges } from "../features/write-back/pending-changes.tsx";
import { pageLoader } from "../route.server.ts";
import { useApi } from "../use-api.ts";

export const loader = pageLoader(async ({ catalog, sources, query, paging }) => {
  const { name } = query(z.object({ name: z.string().optional() }));
  const writers = await sources.descriptionWriters();
  return {
    preview: await previewWriteBack(catalog, writers, { name, ...paging(100, "cursor") }),
    record: listWrites(catalog, paging(50, "before")),
  };
});

export const meta = pageTitle("Write back");

type Results = Awaited<ReturnType<typeof writeBack>>;

export default function WriteBack() {
  const { preview, record } = useLoaderData<typeof loader>();
  const { send, pending, error } = useApi();
  const [results, setResults] = useState<Results>();
  async function write(chosen: PendingAsset[]) {
    const assets = chosen.map(({ name, fingerprint }) => ({ name, fingerprint }));
    const answer = await send<{ results: Results }>("POST", "/write-back", { assets });
    setResults(answer.ok ? answer.body.results : undefined);
  }
  return (
    <Page>
      <PageHeader
        parent={{ to: "/stewardship", label: "Stewardship" }}
        title="Write back to BigQuery"
        description="Copies descriptions written in Helios to the warehouse, where the console and other tools show them. Nothing else is changed."
      />
      <FormError error={error} />
      {results && <OutcomeBanner results={results} />}
      <PendingChanges {...preview} isWriting={pending} onWrite={write} />
      {record.items.length > 0 && <WriteRecord {...record} />}
    </Page>
  );
}
