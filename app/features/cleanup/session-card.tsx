import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ComponentProps } from "react";
import { assetPath } from "#app/paths.ts";
import { ButtonLink } from "#app/ui/index.ts";
import type { resumeSession } from "#catalog/cleanup";
import { KindIcon } from "../asset/kinds.tsx";
import { DecisionForm } from "./decision-form.tsx";
import { EvidenceView } from "./evidence.tsx";
import { StateBadge, StatusBadge } from "./verdicts.tsx";

export type SessionData = SerializeFrom<ReturnType<typeof resumeSession>>;

export function SessionCard({
  session: { agenda, currency },
  item,
  ...form
}: {
  session: SessionData;
  item: NonNullable<SessionData["current"]>;
} & Pick<ComponentProps<typeof DecisionForm>, "busy" | "onDecide">) {
  const { evidence, position, group, keepCallsOff, status, note } = item;
  const { asset, decision } = evidence;
  const index = agenda.findIndex((it) => it.position === position);
  const isCandidate = evidence.candidate || evidence.protection === "keep";
  const step = (label: string, key: string, Icon: typeof ChevronLeft, to?: { position: number }) =>
    to && (
      <ButtonLink
        replace
        variant="quiet"
        to={`?at=${to.position}`}
        aria-label={label}
        aria-keyshortcuts={key}
      >
        <Icon aria-hidden />
      </ButtonLink>
    );

  return (
    <article className="min-w-0 rounded-xl border bg-surface">
      <header className="flex items-start justify-between gap-3 px-6 pt-5">
        <div className="min-w-0" aria-live="polite">
          <p className="wrap-anywhere font-mono text-muted">
            {asset.project}.{asset.dataset}
          </p>
          <h2 className="flex items-center gap-2 font-mono font-semibold text-2xl tracking-tight">
            <KindIcon kind={asset.kind} className="size-6 text-accent" />
            <Link to={assetPath(asset.name)} target="_blank" className="wrap-anywhere hover:text-accent">
              {asset.shortName}
            </Link>
          </h2>
          <p className="wrap-anywhere mt-1 line-clamp-2 text-base text-muted">{asset.description}</p>
        </div>
        <div className="flex shrink-0 items-center text-muted tabular-nums">
          {step("Previous", "ArrowLeft", ChevronLeft, agenda[index - 1])}
          {index + 1} / {agenda.length}
          {step("Next", "ArrowRight", ChevronRight, agenda[index + 1])}
        </div>
      </header>
      <div className="px-6 py-5">
        <EvidenceView large evidence={evidence} currency={currency} />
      </div>
      <footer className="sticky bottom-0 space-y-3 rounded-b-xl border-t bg-sunken px-6 py-4">
        {note && (
          <p className="wrap-anywhere">
            <StatusBadge {...item} /> {note}
          </p>
        )}
        {!note && decision.state !== "open" && (
          <p className="wrap-anywhere">
            <StateBadge state={decision.state} /> by {decision.decidedBy}. {decision.reason}
          </p>
        )}
        {!isCandidate && status !== "gone" && decision.state === "open" && (
          <p>
            It cannot be dropped yet. Once nothing uses or protects it, it joins the queue by itself and can
            be dropped there. Keep it only if it should stay even then.
          </p>
        )}
        {status === "gone" || decision.state === "removed" ? (
          <p>It is no longer in the warehouse.</p>
        ) : (
          <DecisionForm
            withKeys
            key={position}
            target={item}
            {...{ decision, group, keepCallsOff }}
            silentAccounts={evidence.silentAccounts}
            isCandidate={isCandidate}
            {...form}
          />
        )}
      </footer>
    </article>
  );
}
