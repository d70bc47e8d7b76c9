import { useLoaderData } from "@remix-run/react";
import { Pencil } from "lucide-react";
import { Banner, Button, ButtonLink, Card, FormError, Markdown, Page, PageHeader } from "#app/ui/index.ts";
import { listTermEdits, readTerm } from "#catalog/glossary";
import { withRenderedDefinition } from "../features/glossary/present.server.ts";
import { TermFacts } from "../features/glossary/term-facts.tsx";
import { TermHistory } from "../features/glossary/term-history.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";
import { useApi } from "../use-api.ts";

export const loader = pageLoader(({ catalog, param, paging }) => {
  const id = Number(param("id"));
  const term = withRenderedDefinition(readTerm(catalog, id));
  return { term, history: listTermEdits(catalog, id, paging(50, "cursor")) };
});

export const meta = pageTitle<typeof loader>(({ data }) => data?.term.name);

export default function TermPage() {
  const { term, history } = useLoaderData<typeof loader>();
  const api = useApi();
  return (
    <Page>
      {term.removed && (
        <Banner tone="warn" title="This term was removed">
          It is not in the glossary, and search does not know it.
        </Banner>
      )}
      <PageHeader
        parent={{ to: "/glossary", label: "Glossary" }}
        title={term.name}
        description={term.synonyms.length > 0 && `Also called ${term.synonyms.join(", ")}`}
        actions={
          term.canEdit && (
            <>
              <Button
                variant="quiet"
                onClick={() => api.send("PATCH", `/terms/${term.id}`, { removed: !term.removed })}
              >
                {term.removed ? "Bring back" : "Remove"}
              </Button>

              <ButtonLink to="edit">
                <Pencil aria-hidden /> Edit
              </ButtonLink>
            </>
          )
        }
      />
      <FormError error={api.error} />
      <Card>
        <div className="mb-4 max-w-3xl">
          <Markdown {...term.rendered} />
        </div>
        <TermFacts term={term} />
      </Card>
      <TermHistory
        {...history}
        onUndo={(revision) => api.send("POST", `/terms/${term.id}/edits/${revision}/undo`)}
      />
    </Page>
  );
}
