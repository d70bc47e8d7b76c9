import { useLoaderData } from "@remix-run/react";
import { useState } from "react";
import { Banner, Page, PageHeader } from "#app/ui/index.ts";
import { editableTerm } from "#catalog/glossary";
import { changesBetween } from "#catalog/model/terms.ts";
import { TermForm } from "../features/glossary/term-form.tsx";
import { FieldChanges } from "../features/glossary/term-history.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, param }) => editableTerm(catalog, Number(param("id"))));

export const meta = pageTitle<typeof loader>(({ data }) => data && `Edit ${data.name}`);

export default function EditTerm() {
  // A refused save loads the term again, and so shows what someone else has done meanwhile.
  const latest = useLoaderData<typeof loader>();
  const [started] = useState(latest);
  const theirs = changesBetween(started, latest);
  return (
    <Page>
      <PageHeader parent={{ to: "/glossary", label: "Glossary" }} title={`Edit ${started.name}`} />
      <TermForm
        term={started}
        overrules={latest.revision}
        submitLabel={theirs.length > 0 ? "Save mine" : "Save"}
      >
        {theirs.length > 0 && (
          <Banner tone="warn" title="Their changes">
            Where you both changed a field, saving replaces theirs, which stays in the history.
            <FieldChanges changes={theirs} />
          </Banner>
        )}
      </TermForm>
    </Page>
  );
}
