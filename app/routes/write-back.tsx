import type { MetaFunction } from "@remix-run/node";
import { useActionData, useLoaderData } from "@remix-run/react";
import { z } from "zod";
import { parseInput } from "#catalog/util/validation.ts";
import { approvalsInput, listWrites, previewWriteBack, writeBack } from "#catalog/write-back";
import { cursorParam } from "../api/endpoint.ts";
import { pageTitle } from "../features/shell/shell-data.ts";
import { OutcomeBanner, WriteRecord } from "../features/write-back/outcomes.tsx";
import { PendingChanges } from "../features/write-back/pending-changes.tsx";
import { formAction, pageLoader } from "../route.server.ts";
import { FormError } from "../ui/banner.tsx";
import { Page, PageHeader } from "../ui/layout.tsx";

export const loader = pageLoader(async ({ catalog, sources, query }) => {
  const { name, cursor, before } = query(
    z.object({ name: z.string().optional(), cursor: cursorParam, before: cursorParam }),
  );
  const writers = await sources.descriptionWriters();
  return {
    preview: await previewWriteBack(catalog, writers, { name, cursor, limit: 100 }),
    record: listWrites(catalog, { cursor: before, limit: 50 }),
  };
});

// Each ticked box is a fingerprint, a space and a name.
const ticked = z.object({ assets: z.array(z.string(), "must have at least one ticked") });

export const action = formAction(async ({ catalog, sources, form }) => {
  const approvals = form(ticked).assets.map((value) => {
    const [fingerprint, ...name] = value.split(" ");
    return { fingerprint, name: name.join(" ") };
  });
  const writers = await sources.descriptionWriters();
  return { results: await writeBack(catalog, writers, parseInput(approvalsInput, approvals)) };
});

export const meta: MetaFunction = ({ matches }) => pageTitle(matches, "Write back");

export default function WriteBack() {
  const { preview, record } = useLoaderData<typeof loader>();
  const result = useActionData<typeof action>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/stewardship", label: "Stewardship" }}
        title="Write back to BigQuery"
        description="Copies descriptions written in Helios to the warehouse, where the console and other tools show them. Nothing else is changed."
      />
      <FormError result={result} />
      {result && "results" in result && <OutcomeBanner results={result.results} />}
      <PendingChanges {...preview} />
      {record.items.length > 0 && <WriteRecord {...record} />}
    </Page>
  );
}
