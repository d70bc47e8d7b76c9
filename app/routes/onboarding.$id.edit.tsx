import { useLoaderData } from "@remix-run/react";
import { Page, PageHeader } from "#app/ui/index.ts";
import { draftVersion } from "#catalog/onboarding";
import { OnboardingWizard } from "../features/onboarding/wizard/wizard.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, param }) => draftVersion(catalog, Number(param("id"))));

export const meta = pageTitle("New version");

export default function NewVersion() {
  const draft = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/onboarding", label: "Onboarding" }}
        title={`A new version of ${draft.destination}`}
        description={`From ${draft.source.name}, as the last crawl found it.`}
      />
      <OnboardingWizard key={draft.destination} draft={draft} />
    </Page>
  );
}
