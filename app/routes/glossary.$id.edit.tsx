import { type MetaFunction, redirect } from "@remix-run/node";
import { useActionData, useLoaderData } from "@remix-run/react";
import { useState } from "react";
import { z } from "zod";
import { editableTerm, editTerm } from "#catalog/glossary";
import { changesBetween } from "#catalog/model/terms.ts";
import { FieldChanges } from "../features/glossary/field-changes.tsx";
import { termForm } from "../features/glossary/form.server.ts";
import { termPath } from "../features/glossary/paths.ts";
import { TermForm } from "../features/glossary/term-form.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { formAction, pageLoader } from "../route.server.ts";
import { Banner, FormError } from "../ui/banner.tsx";
import { Page, PageHeader } from "../ui/layout.tsx";

export const loader = pageLoader(({ catalog, param }) => editableTerm(catalog, Number(param("id"))));

const revisions = z.object({ seen: z.coerce.number().int(), overrules: z.coerce.number().int().optional() });

export const action = formAction(async ({ catalog, param, form }) => {
  const { id } = await editTerm(catalog, Number(param("id")), form(termForm), form(revisions));
  return redirect(termPath(id));
});

export const meta: MetaFunction<typeof loader> = ({ data, matches }) =>
  pageTitle(matches, data && `Edit ${data.name}`);

export default function EditTerm() {
  // A refused save loads the term again, and so shows what someone else has done meanwhile.
  const latest = useLoaderData<typeof loader>();
  const [started] = useState(latest);
  const theirs = changesBetween(started, latest);
  return (
    <Page>
      <PageHeader parent={{ to: "/glossary", label: "Glossary" }} title={`Edit ${started.name}`} />
      <TermForm term={started} submitLabel={theirs.length > 0 ? "Save mine" : "Save"}>
        <input type="hidden" name="seen" value={started.revision} />
        <input type="hidden" name="overrules" value={latest.revision} />
        <FormError result={useActionData()} />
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
