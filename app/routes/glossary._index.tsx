import { Link, useLoaderData } from "@remix-run/react";
import { BookOpen, Plus } from "lucide-react";
import {
  ButtonLink,
  Card,
  EmptyState,
  FilterBox,
  Markdown,
  Page,
  PageHeader,
  Pagination,
  Table,
} from "#app/ui/index.ts";
import { listTerms, termsQuery } from "#catalog/glossary";
import { termPath } from "#catalog/model/paths.ts";
import { countOf } from "#catalog/util/format.ts";
import { OwnerLink } from "../features/curation/owners.tsx";
import { OfficialLinks } from "../features/glossary/term-facts.tsx";
import { AskLink } from "../features/shell/ask-link.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";
import { renderMarkdown } from "../ui/markdown.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const chosen = query(termsQuery);
  const { items, ...list } = listTerms(catalog, { ...chosen, ...paging(100) });
  const rows = items.map(({ definition, links, ...term }) => ({
    ...term,
    links: links.slice(0, 1),
    firstParagraph: renderMarkdown(definition.split("\n\n", 1).join("")),
  }));
  return { ...list, ...chosen, rows };
});

export const meta = pageTitle("Glossary");

export default function Glossary() {
  const { rows, total, canAdd, filter, removed } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        title="Glossary"
        description="What the company's words mean, who answers for them, and where the official figures are."
        actions={
          canAdd && (
            <>
              <ButtonLink variant="quiet" to={removed ? "/glossary" : "?removed=true"}>
                {removed ? "Current terms" : "Removed terms"}
              </ButtonLink>
              <ButtonLink to="/glossary/spreadsheet">Import or export</ButtonLink>
              <ButtonLink variant="primary" to="/glossary/new">
                <Plus aria-hidden /> Add a term
              </ButtonLink>
            </>
          )
        }
      />
      <Card
        flush
        title={countOf(total, removed ? "removed term" : "term")}
        actions={<FilterBox label="Filter terms" />}
      >
        {rows.length > 0 ? (
          <Table
            label="Terms"
            rows={rows}
            rowKey={({ id }) => id}
            columns={[
              {
                header: "Term",
                className: "wrap-anywhere w-2/5 md:w-1/5",
                cell: ({ id, name, synonyms }) => (
                  <>
                    <Link to={termPath(id)} prefetch="intent" className="font-medium hover:text-accent">
                      {name}
                    </Link>
                    <p className="text-muted text-xs">{synonyms.join(" · ")}</p>
                  </>
                ),
              },
              {
                header: "Definition",
                cell: ({ firstParagraph }) => (
                  <div className="line-clamp-4">
                    <Markdown {...firstParagraph} />
                  </div>
                ),
              },
              {
                header: "Official data",
                wideOnly: true,
                className: "w-[30%]",
                cell: (term) => <OfficialLinks {...term} />,
              },
              {
                header: "Owner",
                className: "w-40",
                wideOnly: true,
                cell: ({ owner }) => owner && <OwnerLink owner={owner} />,
              },
            ]}
          />
        ) : (
          <EmptyState
            icon={BookOpen}
            title={filter ? "No term matches" : "No terms here"}
            action={!canAdd && <AskLink />}
          >
            {filter
              ? "The filter looks at names, synonyms, definitions and owners. Try fewer words."
              : removed
                ? "A term that is removed is kept here, and can be brought back."
                : "Stewards add terms such as “monthly active users”. A search for one then answers with its definition."}
          </EmptyState>
        )}
        <Pagination total={total} />
      </Card>
    </Page>
  );
}
