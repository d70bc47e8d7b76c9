import clsx from "clsx";
import {
  ArrowLeft,
  ArrowRight,
  BadgeCheck,
  ChevronDown,
  ChevronUp,
  CornerDownRight,
  Minus,
  TriangleAlert,
} from "lucide-react";
import type { NodeTrouble } from "#catalog/health";
import { labelOf } from "#catalog/model/asset.ts";
import { usageWordsOf } from "#catalog/model/fact-labels.ts";
import type { Direction } from "#catalog/model/graph.ts";
import { GAPS } from "#catalog/model/lineage-gaps.ts";
import { fullName } from "#catalog/model/names.ts";
import type { Card, Exploration, Group } from "#catalog/presenters";
import { countOf, formatCompact, formatNumber } from "#catalog/util/format.ts";
import { statusMarkOf } from "../asset/badges.tsx";
import { KINDS } from "../asset/kinds.tsx";
import { LightIcon } from "../health/lights.tsx";
import { CardFrame, CardHeader, MoreCard } from "./card-frame.tsx";
import { CardRows, type HoverProps } from "./card-rows.tsx";
import { HEIGHTS, isOnPath } from "./graph-scene.ts";
import { describeCounts, SIDES, totalOf } from "./labels.ts";
import { NodeIcon, OUTSIDE } from "./node-name.tsx";
import type { Explorer } from "./use-explorer.ts";

const UPSTREAM = "Something upstream is failing";

function TroubleMark({ trouble }: { trouble: NodeTrouble | null }) {
  if (!trouble) return null;
  if (trouble.own) return <LightIcon light={trouble.severity} label={trouble.own} className="size-3.5" />;
  return (
    <span
      role="img"
      aria-label={UPSTREAM}
      title={UPSTREAM}
      className="flex shrink-0 items-center gap-0.5 font-medium text-warn"
    >
      <CornerDownRight className="size-3" /> At risk
    </span>
  );
}

interface TableCardProps extends HoverProps {
  card: Card;
  exploration: Pick<Exploration, "root" | "traced">;
  explorer: Explorer;
}

export function TableCard({ card, exploration: { root, traced }, explorer, ...pointing }: TableCardProps) {
  const { id } = card;
  return (
    <fieldset aria-label={card.name} className="size-full min-w-0">
      <CardFrame
        layer={card.layer}
        look={id === root ? "main" : card.kind ? "plain" : "outside"}
        selected={explorer.selected === id}
        faded={traced !== null && !isOnPath(card)}
      >
        <CardHeader
          title={card.name}
          aria-pressed={explorer.selected === id}
          above={card.kind ? card.dataset : fullName(card)}
          icon={<NodeIcon kind={card.kind} />}
          name={labelOf(card)}
          marks={
            <>
              <Marks card={card} />
              <TroubleMark trouble={card.trouble} />
            </>
          }
          onClick={() => explorer.select(id)}
        />
        <CardRows card={card} traced={traced} explorer={explorer} {...pointing} />
        <Footer card={card} explorer={explorer} />
      </CardFrame>
      {id !== root && <Handle card={card} direction="up" explorer={explorer} />}
      {id !== root && <Handle card={card} direction="down" explorer={explorer} />}
    </fieldset>
  );
}

function Marks({ card: { profile, gap, kind } }: { card: Card }) {
  if (!profile) return null;
  const { status, deprecation, certified, usage } = profile;
  const { use } = usageWordsOf(kind);
  const word = statusMarkOf(profile)?.label ?? (deprecation ? "Deprecated" : undefined);
  return (
    <>
      {word ? (
        <span className={clsx("shrink-0 font-medium", status === "missing" ? "text-bad" : "text-warn")}>
          {word}
        </span>
      ) : (
        usage && (
          <span className="shrink-0">
            {usage.reads === 0
              ? `no ${use}s`
              : `${formatCompact(usage.reads)} ${usage.reads === 1 ? use : `${use}s`}`}
          </span>
        )
      )}
      {certified && <BadgeCheck role="img" aria-label="Certified" className="text-good" />}
      {gap && <TriangleAlert role="img" aria-label={GAPS[gap]} className="text-warn" />}
    </>
  );
}

function Footer({ card, explorer }: { card: Card; explorer: Explorer }) {
  const isOpen = explorer.withColumns.includes(card.id);
  const Chevron = isOpen ? ChevronUp : ChevronDown;
  return (
    <div
      style={{ height: HEIGHTS.footer }}
      className="flex items-center gap-2 whitespace-nowrap border-t pr-4 pl-1 text-[11px] text-muted"
    >
      {card.columnCount > 0 ? (
        <button
          type="button"
          aria-expanded={isOpen}
          className="mr-auto flex h-full items-center gap-0.5 pr-1 pl-3 -outline-offset-2 hover:text-ink"
          onClick={() => (isOpen ? explorer.hideColumns(card.id) : explorer.showColumns(card.id))}
        >
          {countOf(card.columnCount, "column")}
          <Chevron aria-hidden className="size-3" />
        </button>
      ) : (
        <span className="mr-auto pl-3">{card.kind ? KINDS[card.kind].label : OUTSIDE}</span>
      )}
      {(["up", "down"] as const).map((direction) => {
        const side = card[direction];
        const label = `${describeCounts(side)} ${SIDES[direction]}`;
        const Arrow = direction === "up" ? ArrowLeft : ArrowRight;
        return (
          side.total > 0 && (
            <span
              key={direction}
              role="img"
              aria-label={label}
              title={label}
              className="pointer-events-auto flex items-center gap-0.5 tabular-nums"
            >
              <Arrow className="size-3" />
              {formatNumber(side.direct)}
              {side.total > side.direct && `/${totalOf(side)}`}
            </span>
          )
        );
      })}
    </div>
  );
}

function Handle({ card, direction, explorer }: { card: Card; direction: Direction; explorer: Explorer }) {
  const { isOpen, unshown } = card[direction];
  if (!isOpen && unshown === 0) return null;
  const label = isOpen
    ? `Hide what is ${SIDES[direction]}`
    : `Show ${formatNumber(unshown)} more ${SIDES[direction]}`;
  return (
    <button
      type="button"
      title={label}
      aria-label={label}
      aria-expanded={isOpen}
      className={clsx(
        "absolute bottom-px flex h-6 min-w-6 items-center justify-center rounded-full border bg-surface px-1 font-semibold text-[11px] tabular-nums shadow-xs hover:border-accent hover:bg-accent hover:text-on-accent",
        isOpen ? "border-line-strong text-muted" : "border-accent/60 text-accent",
        direction === "up" ? "right-full -mr-2" : "left-full -ml-2",
      )}
      onClick={() =>
        isOpen ? explorer.close(card.id, direction) : explorer.open({ node: card.id, direction })
      }
    >
      {isOpen ? <Minus aria-hidden className="size-3" /> : `+${formatCompact(unshown)}`}
    </button>
  );
}

export function GroupCard({ group, explorer }: { group: Group; explorer: Explorer }) {
  return (
    <MoreCard
      title="Show the most read of them"
      count={group.count}
      where={group.dataset ?? countOf(group.datasetCount, "dataset")}
      onClick={() => explorer.open(group)}
    />
  );
}
