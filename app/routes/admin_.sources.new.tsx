import { useLoaderData, useSearchParams } from "@remix-run/react";
import { Page, PageHeader } from "#app/ui/index.ts";
import { listSources, readSourceChoices } from "#catalog/sources";
import { pageTitle } from "../features/shell/shell-data.ts";
import { FirstCrawl } from "../features/sources/first-crawl.tsx";
import { LeaveDemo } from "../features/sources/leave-demo.tsx";
import { SourceSteps } from "../features/sources/steps.tsx";
import { TypePicker } from "../features/sources/type-picker.tsx";
import { SourceWizard } from "../features/sources/wizard.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, sources }) => ({
  ...readSourceChoices(catalog, sources),
  sources: listSources(catalog, sources),
}));

export const meta = pageTitle("Add a source");

export default function AddSource() {
  return (
    <Page narrow>
      <PageHeader
        parent={{ to: "/admin/sources", label: "Sources" }}
        title="Add a source"
        description="Helios needs only an account that can read."
      />
      <Stage />
    </Page>
  );
}

function Stage() {
  const { types, sources, isDemo, variables, timeZone } = useLoaderData<typeof loader>();
  const [params] = useSearchParams();
  const form = types.find(({ type }) => type === params.get("type"));
  const added = sources.find(({ name }) => name === params.get("added"));
  if (isDemo) return <LeaveDemo />;
  if (form) {
    const takenNames = sources.map(({ name }) => name);
    return <SourceWizard key={form.type} {...{ form, variables, takenNames, timeZone }} />;
  }
  return (
    <>
      <SourceSteps current={added ? undefined : "Type"} />
      {added ? <FirstCrawl source={added} /> : <TypePicker types={types} />}
    </>
  );
}
