import { assetPath, withParams } from "#app/paths.ts";
import { ButtonLink } from "#app/ui/button.tsx";
import { DetailList } from "#app/ui/layout.tsx";
import { Markdown } from "#app/ui/markdown.tsx";
import { Time } from "#app/ui/time.tsx";
import { usageWordsOf } from "#catalog/model/fact-labels.ts";
import { GAPS } from "#catalog/model/lineage-gaps.ts";
import type { Card, Exploration } from "#catalog/presenters";
import { countOf } from "#catalog/util/format.ts";
import { LayerBadge, TrustBadges } from "../asset/badges.tsx";
import { describeCounts, originTitle } from "./labels.ts";
import { NodeName } from "./node-name.tsx";
import { EdgeLinks, Panel } from "./panel.tsx";
import { useAddress } from "./use-address.ts";

interface CardPanelProps {
  card: Card;
  summary?: { safeHtml: string };
  exploration: Exploration;
}

export function CardPanel({ card, summary, exploration }: CardPanelProps) {
  const { params } = useAddress();
  const { profile, gap } = card;
  const inbound = exploration.edges.filter(({ to }) => to === card.id);
  const counts: [string, string][] = [
    ["Upstream", describeCounts(card.up)],
    ["Downstream", describeCounts(card.down)],
  ];
  return (
    <Panel label="Selected table" heading={<NodeName node={card} />}>
      {profile ? (
        <>
          <p className="flex flex-wrap gap-1 empty:hidden">
            <LayerBadge layer={card.layer} />
            <TrustBadges asset={profile} />
          </p>
          {summary?.safeHtml && (
            <div className="line-clamp-3 text-[13px]">
              <Markdown {...summary} />
            </div>
          )}
          <DetailList
            rows={[
              ["Owners", profile.owners.map(({ title }) => title).join(", ") || "None yet"],
              [
                "Last 30 days",
                profile.usage
                  ? `${countOf(profile.usage.reads, usageWordsOf(card.kind).use)} by ${countOf(profile.usage.readers, usageWordsOf(card.kind).user)}`
                  : "No job log covers it",
              ],
              ["Changed", <Time key="changed" at={profile.modifiedAt} />],
              ...counts,
            ]}
          />
        </>
      ) : (
        <>
          <p className="text-[13px] text-muted">
            SQL or a job names this table, but no crawl has found it. It may be temporary, or in a project
            that Helios does not crawl.
          </p>
          <DetailList rows={counts} />
        </>
      )}
      {gap && <p className="rounded-md bg-warn-soft px-2.5 py-1.5 text-warn text-xs">{GAPS[gap]}</p>}
      <EdgeLinks
        label="Evidence for its parents"
        links={inbound.map((edge) => ({
          edge,
          way: "from",
          name: exploration.cards.find(({ id }) => id === edge.from)?.shortName,
          text: edge.origins.map(originTitle).join(", "),
        }))}
      />
      {profile && (
        <div className="flex flex-wrap gap-2">
          {card.id !== exploration.root && (
            <ButtonLink
              small
              preventScrollReset
              to={assetPath(card.name, "lineage") + withParams("", { full: params.has("full") })}
            >
              Start from here
            </ButtonLink>
          )}
          <ButtonLink small preventScrollReset to={assetPath(card.name, "impact")}>
            Impact of a change
          </ButtonLink>
        </div>
      )}
    </Panel>
  );
}
