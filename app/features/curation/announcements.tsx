import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import clsx from "clsx";
import { Megaphone, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Markdown, Time } from "#app/ui/index.ts";
import type { loadAnnouncements } from "./announcements.server.ts";

export type ShownAnnouncement = SerializeFrom<ReturnType<typeof loadAnnouncements>>[number];

const ON_LANDING_PAGE = 3;

/** For the landing page. It takes no room while there is nothing to say. */
export function Announcements({ items }: { items: ShownAnnouncement[] }) {
  if (items.length === 0) return null;
  return (
    <section aria-label="Announcements" className="divide-y overflow-clip rounded-lg border bg-surface">
      {items.slice(0, ON_LANDING_PAGE).map((item) => (
        <AnnouncementRow key={item.id} item={item} />
      ))}
      {items.length > ON_LANDING_PAGE && (
        <Link to="/announcements" className="link block px-4 py-2 text-[13px]">
          All {items.length} announcements
        </Link>
      )}
    </section>
  );
}

export function AnnouncementRow({ item, children }: { item: ShownAnnouncement; children?: ReactNode }) {
  const Icon = item.important ? TriangleAlert : Megaphone;
  return (
    <article className="flex gap-3 px-4 py-3 text-[13px]">
      <Icon
        aria-hidden
        className={clsx("mt-0.5 size-4 shrink-0", item.important ? "text-warn" : "text-accent")}
      />
      <div className="min-w-0 flex-1 space-y-1">
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          <h2 className="wrap-anywhere font-semibold">{item.title}</h2>
          <p className="wrap-anywhere text-muted text-xs">
            {item.authorName}, <Time at={item.at} />
          </p>
        </div>
        <Markdown {...item.rendered} />
        {children}
      </div>
    </article>
  );
}
