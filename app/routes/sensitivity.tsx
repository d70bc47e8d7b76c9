import type { MetaFunction } from "@remix-run/node";
import { useActionData, useLoaderData } from "@remix-run/react";
import { z } from "zod";
import { decideFindings, decisionInput, findingsQuery, listFindings } from "#catalog/sensitivity";
import { countOf } from "#catalog/util/format.ts";
import { FindingList } from "../features/sensitivity/finding-list.tsx";
import { KindSwitch } from "../features/sensitivity/kind-switch.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { formAction, pageLoader } from "../route.server.ts";
import { Banner, FormError } from "../ui/banner.tsx";
import { Page, PageHeader } from "../ui/layout.tsx";

export const loader = pageLoader(({ catalog, query }) => {
  const chosen = query(findingsQuery);
  return { ...listFindings(catalog, chosen), query: chosen };
});

const decisionForm = z.object({
  decision: decisionInput.shape.decision,
  scope: z.enum(["named", "matching"]),
  total: z.coerce.number().int().optional(),
  assets: z.array(z.string()).default([]),
  columns: z.array(z.string()).default([]),
});

export const action = formAction(async ({ catalog, query, form }) => {
  const { kind, filter, category } = query(findingsQuery);
  const { decision, scope, total, assets, columns } = form(decisionForm);
  const chosen =
    scope === "matching"
      ? { matching: { filter, category }, expect: total }
      : { columns: assets.map((asset, index) => ({ asset, column: columns[index] ?? "" })) };
  return { decision, ...(await decideFindings(catalog, { kind, decision, ...chosen })) };
});

export const meta: MetaFunction = ({ matches }) => pageTitle(matches, "Sensitive data");

const DONE = { accept: "Tagged", dismiss: "Dismissed", reopen: "Reopened" };

export default function Sensitivity() {
  const list = useLoaderData<typeof loader>();
  const result = useActionData<typeof action>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/stewardship", label: "Stewardship" }}
        title="Sensitive data"
        description="Judged from schemas and lineage. Helios never reads a row."
      />
      <KindSwitch current={list.query.kind} open={list.open} />
      <FormError result={result} />
      {result && "decided" in result && (
        <Banner tone="good" title={`${DONE[result.decision]} ${countOf(result.decided, "column")}.`} />
      )}
      <FindingList {...list} />
    </Page>
  );
}
