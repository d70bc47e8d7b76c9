import { useLoaderData } from "@remix-run/react";
import { z } from "zod";
import { Page, PageHeader, Steps } from "#app/ui/index.ts";
import { draftDefinition, listUpstream } from "#catalog/onboarding";
import { filterQuery } from "#catalog/util/validation.ts";
import { SourcePicker } from "../features/onboarding/source-picker.tsx";
import { OnboardingWizard, STEPS } from "../features/onboarding/wizard/wizard.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const { source } = query(z.object({ source: z.string().optional() }));
  if (source) return { draft: draftDefinition(catalog, source), upstream: null };
  return { draft: null, upstream: listUpstream(catalog, { ...query(filterQuery), ...paging(50) }) };
});

export const meta = pageTitle("Onboard a table or event");

export default function NewDefinition() {
  const { draft, upstream } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/onboarding", label: "Onboarding" }}
        title={`Onboard ${draft?.source.name ?? "a table or event"}`}
      />
      {draft && <OnboardingWizard key={draft.source.id} draft={draft} />}
      {upstream && (
        <>
          <Steps steps={STEPS} current={0} />
          <SourcePicker {...upstream} />
        </>
      )}
    </Page>
  );
}
