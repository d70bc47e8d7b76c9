import { useLoaderData } from "@remix-run/react";
import { Plus, Shapes } from "lucide-react";
import { useState } from "react";
import { Button, Card, EmptyState, Page, PageHeader } from "#app/ui/index.ts";
import { listDomains, suggestDomains } from "#catalog/inventory";
import { DomainCards } from "../features/domains/domain-cards.tsx";
import { type DomainDraft, DomainForm } from "../features/domains/domain-form.tsx";
import { pageTitle, useIsSteward } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog }) => ({
  domains: listDomains(catalog),
  suggested: suggestDomains(catalog),
}));

export const meta = pageTitle("Domains");

export default function Domains() {
  const { domains, suggested } = useLoaderData<typeof loader>();
  const isSteward = useIsSteward();
  const [draft, setDraft] = useState<DomainDraft>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/browse", label: "Browse" }}
        title="Domains"
        description="The parts of the business, each with an owner and its datasets."
        actions={
          isSteward && (
            <Button variant="primary" onClick={() => setDraft({})}>
              <Plus aria-hidden /> New domain
            </Button>
          )
        }
      />
      {domains.length > 0 ? (
        <DomainCards items={domains} />
      ) : (
        <Card>
          <EmptyState icon={Shapes} title="There is no domain yet">
            Stewards add them here. They then group the landing page, Browse, search, coverage and cleanup.
          </EmptyState>
        </Card>
      )}
      {suggested.length > 0 && (
        <section className="space-y-2">
          <h2 className="font-semibold text-[13px]">In no domain, grouped by name</h2>
          <DomainCards
            items={suggested}
            actionOf={(group) =>
              isSteward && (
                <Button small aria-label={`Make a domain of ${group.name}`} onClick={() => setDraft(group)}>
                  Make a domain
                </Button>
              )
            }
          />
        </section>
      )}
      {draft && <DomainForm draft={draft} onClose={() => setDraft(undefined)} />}
    </Page>
  );
}
