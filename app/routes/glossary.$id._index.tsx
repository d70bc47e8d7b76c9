import type { MetaFunction } from "@remix-run/node";
import { Form, useActionData, useLoaderData } from "@remix-run/react";
import { Pencil } from "lucide-react";
import { z } from "zod";
import { warnAuthor } from "#catalog/access";
import { editTerm, listTermEdits, readTerm, undoTermEdit } from "#catalog/glossary";
import { flagParam } from "#catalog/util/validation.ts";
import { cursorParam } from "../api/endpoint.ts";
import { withRenderedDefinition } from "../features/glossary/present.server.ts";
import { TermFacts } from "../features/glossary/term-facts.tsx";
import { TermHistory } from "../features/glossary/term-history.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { formAction, pageLoader } from "../route.server.ts";
import { Banner, FormError } from "../ui/banner.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Card, Page, PageHeader } from "../ui/layout.tsx";
import { Markdown } from "../ui/markdown.tsx";

export const loader = pageLoader(({ catalog, caller, param, query }) => {
  const id = Number(param("id"));
  const { cursor } = query(z.object({ cursor: cursorParam }));
  const term = withRenderedDefinition(readTerm(catalog, id));
  const history = listTermEdits(catalog, id, cursor);
  const isOwnWork = history.items[0]?.author === caller.id;
  return {
    term,
    history,
    warning: isOwnWork && warnAuthor(catalog, { definition: term.definition }),
  };
});

export const action = formAction(async ({ catalog, param, form }) => {
  const id = Number(param("id"));
  const { undo, removed } = form(z.object({ undo: z.coerce.number().int().optional(), removed: flagParam }));
  await (undo === undefined ? editTerm(catalog, id, { removed }) : undoTermEdit(catalog, id, undo));
  return null;
});

export const meta: MetaFunction<typeof loader> = ({ data, matches }) => pageTitle(matches, data?.term.name);

export default function TermPage() {
  const { term, history, warning } = useLoaderData<typeof loader>();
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
              <Form method="post">
                <Button type="submit" variant="quiet" name="removed" value={String(!term.removed)}>
                  {term.removed ? "Bring back" : "Remove"}
                </Button>
              </Form>
              <ButtonLink to="edit">
                <Pencil aria-hidden /> Edit
              </ButtonLink>
            </>
          )
        }
      />
      {warning && <Banner tone="warn" title={warning} />}
      <FormError result={useActionData()} />
      <Card>
        <div className="mb-4 max-w-3xl">
          <Markdown {...term.rendered} />
        </div>
        <TermFacts term={term} />
      </Card>
      <TermHistory {...history} />
    </Page>
  );
}
