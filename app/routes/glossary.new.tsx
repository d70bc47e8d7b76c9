import { type MetaFunction, redirect } from "@remix-run/node";
import { useActionData } from "@remix-run/react";
import { addTerm } from "#catalog/glossary";
import { requireRole } from "#catalog/model/caller.ts";
import { termForm } from "../features/glossary/form.server.ts";
import { termPath } from "../features/glossary/paths.ts";
import { TermForm } from "../features/glossary/term-form.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { formAction, pageLoader } from "../route.server.ts";
import { FormError } from "../ui/banner.tsx";
import { Page, PageHeader } from "../ui/layout.tsx";

export const loader = pageLoader(({ caller }) => {
  requireRole(caller, "steward", "add terms");
  return null;
});

export const action = formAction(async ({ catalog, form }) => {
  const { id } = await addTerm(catalog, form(termForm));
  return redirect(termPath(id));
});

export const meta: MetaFunction = ({ matches }) => pageTitle(matches, "Add a term");

export default function NewTerm() {
  return (
    <Page>
      <PageHeader parent={{ to: "/glossary", label: "Glossary" }} title="Add a term" />
      <TermForm submitLabel="Add term">
        <FormError result={useActionData()} />
      </TermForm>
    </Page>
  );
}
