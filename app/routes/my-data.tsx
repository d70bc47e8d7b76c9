import { useLoaderData } from "@remix-run/react";
import { CircleCheck, UserRound } from "lucide-react";
import { Banner, ButtonLink, Card, EmptyState, Page, PageHeader } from "#app/ui/index.ts";
import type { Asset } from "#catalog/model/asset.ts";
import { listFollowed } from "#catalog/notifications";
import { readMyData } from "#catalog/presenters";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { QueueTable, useHeldRows } from "../features/curation/queue-table.tsx";
import { OwnerCoverageTable, SuggestionsView } from "../features/curation/stewardship-views.tsx";
import { SuggestionList } from "../features/curation/suggestion-list.tsx";
import { FollowedList } from "../features/notifications/following.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(async ({ catalog }) => ({
  ...(await readMyData(catalog)),
  followed: listFollowed(catalog, { limit: 10 }),
}));

export const meta = pageTitle("My data");

export default function MyData() {
  const { suggestions, ownSuggestions, changed, owned, holders, followed, ...data } =
    useLoaderData<typeof loader>();
  const undescribed = useHeldRows(data.undescribed);
  const isClear = suggestions.total + data.questions.length + changed.length + undescribed.length === 0;
  return (
    <Page>
      <PageHeader
        title="My data"
        description="What you and your teams own, what you follow, and what needs you."
      />
      {isClear && <Banner tone="good" title="Nothing is waiting for you" />}
      <Questions assets={data.questions.map(({ asset }) => asset)} />
      {suggestions.total > 0 && <SuggestionsView {...suggestions} />}
      {changed.length > 0 && (
        <Card
          flush
          title="The source's text changed under an edit"
          description="Open each to keep yours or take the source's"
        >
          <QueueTable label="Changed at the source" queue="changed" rows={changed} />
        </Card>
      )}
      {undescribed.length > 0 && (
        <Card flush title="Describe these next" description="Your most read assets that have no description">
          <QueueTable label="Without a description" queue="undescribed" rows={undescribed} />
        </Card>
      )}
      <Card flush title="What you own">
        {holders.length > 0 ? (
          <OwnerCoverageTable items={holders} />
        ) : (
          <EmptyState
            icon={UserRound}
            title="You own nothing yet"
            action={<ButtonLink to="/stewardship?view=unowned">See what has no owner</ButtonLink>}
          >
            Assets appear here when you or one of your teams is named as their owner, or their dataset's.
          </EmptyState>
        )}
      </Card>
      {owned.length > 0 && (
        <Card flush title="Your most read assets">
          <QueueTable label="Your most read assets" queue="all" rows={owned} />
        </Card>
      )}
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <Card
          flush
          title="What you follow"
          actions={
            followed.total > followed.items.length && (
              <ButtonLink small to="/following">
                All {formatNumber(followed.total)}
              </ButtonLink>
            )
          }
        >
          <FollowedList items={followed.items} />
        </Card>
        <Card flush title="Your suggestions">
          {ownSuggestions.total > 0 ? (
            <SuggestionList withAssets items={ownSuggestions.items} />
          ) : (
            <EmptyState icon={CircleCheck} title="You have suggested nothing yet">
              Where you cannot edit, the pencil beside a description sends your wording to its owners.
            </EmptyState>
          )}
        </Card>
      </div>
    </Page>
  );
}

function Questions({ assets }: { assets: Pick<Asset, "name" | "kind" | "dataset" | "shortName">[] }) {
  if (assets.length === 0) return null;
  return (
    <Card
      title={countOf(assets.length, "cleanup question")}
      description="These look unused. Do you still need them?"
      actions={
        <ButtonLink small variant="primary" to="/cleanup/questions">
          Answer
        </ButtonLink>
      }
    >
      <div className="flex flex-wrap gap-x-5 gap-y-1.5">
        {assets.slice(0, 10).map((asset) => (
          <AssetLink key={asset.name} asset={asset} />
        ))}
      </div>
    </Card>
  );
}
