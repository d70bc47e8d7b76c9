import { useLoaderData } from "@remix-run/react";
import { ListChecks, Mail, MessageCircle, PackageOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Banner,
  ButtonLink,
  buttonClass,
  Card,
  EmptyState,
  Page,
  PageHeader,
  Pagination,
} from "#app/ui/index.ts";
import { readOwner } from "#catalog/presenters";
import { countOf } from "#catalog/util/format.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { CoverageTiles } from "../features/curation/coverage.tsx";
import { HandOver } from "../features/curation/hand-over.tsx";
import { OwnerLink } from "../features/curation/owners.tsx";
import { QueueTable } from "../features/curation/queue-table.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { withParams } from "../paths.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, param, paging }) =>
  readOwner(catalog, param("owner"), paging(50)),
);

export const meta = pageTitle<typeof loader>(({ data }) => data?.title);

export default function OwnerPage() {
  const owner = useLoaderData<typeof loader>();
  const { name, team, assets, datasets, coverage } = owner;
  const [handedOver, setHandedOver] = useState<{ from: string; count: number }>();
  const email = team ? team.email : name;
  const ownsAnything = assets.total + datasets.length > 0;

  return (
    <Page>
      <PageHeader
        title={owner.title}
        description={team ? (team.description ?? (owner.known && "Team")) : owner.title !== name && name}
        actions={
          <>
            {email && (
              <a href={`mailto:${encodeURIComponent(email).replace("%40", "@")}`} className={buttonClass({})}>
                <Mail aria-hidden /> E-mail
              </a>
            )}
            {team?.chat && (
              <a href={team.chat} className={buttonClass({})}>
                <MessageCircle aria-hidden /> Chat
              </a>
            )}
            {assets.total > 0 && (
              <ButtonLink to={`/stewardship${withParams("", { owner: name })}`}>
                <ListChecks aria-hidden /> What to document
              </ButtonLink>
            )}
            {owner.canHandOver && ownsAnything && (
              <HandOver owner={owner} onDone={(count) => setHandedOver({ from: name, count })} />
            )}
          </>
        }
      />
      {handedOver?.from === name && (
        <Banner
          tone="good"
          title={`Handed over ${countOf(handedOver.count, "asset")}, with the tables that inherit from them`}
        />
      )}
      {ownsAnything && owner.deactivated && (
        <Banner tone="warn" title="This person has been deactivated">
          Nobody answers for this data until a steward hands it over.
        </Banner>
      )}
      {ownsAnything && team && !owner.known && (
        <Banner tone="neutral" title="The directory has no person or team of this name">
          It comes from a label or an import, so nobody is notified through it. Add the team, or hand its data
          over.
        </Banner>
      )}
      {assets.total > 0 && <CoverageTiles ofOwner coverage={coverage} />}
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_18rem]">
        <Card
          flush
          title={countOf(assets.total, "asset")}
          description={assets.total > 1 && "The most read first"}
        >
          {assets.total > 0 ? (
            <QueueTable label="Assets" queue="all" rows={assets.items} />
          ) : (
            <EmptyState icon={PackageOpen} title="No assets">
              No table or view names {owner.title} as its owner, or inherits that from its dataset.
            </EmptyState>
          )}
          <Pagination total={assets.total} />
        </Card>
        <div className="min-w-0 space-y-4">
          <Listing title="Teams" items={owner.teams} show={(it) => <OwnerLink owner={it} />} />
          <Listing title="Members" items={owner.members} show={(it) => <OwnerLink owner={it} />} />
          <Listing title="Datasets" items={datasets} show={(it) => <AssetLink asset={it} />} />
          <Listing
            title="Service accounts"
            items={owner.serviceAccounts.map((name) => ({ name }))}
            show={({ name }) => name}
          />
        </div>
      </div>
    </Page>
  );
}

function Listing<Item extends { name: string }>({
  title,
  items,
  show,
}: {
  title: string;
  items: Item[];
  show(item: Item): ReactNode;
}) {
  if (items.length === 0) return null;
  return (
    <Card title={title}>
      <ul className="wrap-anywhere space-y-1.5 text-[13px]">
        {items.map((item) => (
          <li key={item.name}>{show(item)}</li>
        ))}
      </ul>
    </Card>
  );
}
