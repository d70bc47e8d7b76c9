import { Page, PageHeader } from "#app/ui/index.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { TermForm } from "../features/glossary/term-form.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ caller }) => {
  requireRole(caller, "steward", "add terms");
  return null;
});

export const meta = pageTitle("Add a term");

export default function NewTerm() {
  return (
    <Page>
      <PageHeader parent={{ to: "/glossary", label: "Glossary" }} title="Add a term" />
      <TermForm submitLabel="Add term" />
    </Page>
  );
}
