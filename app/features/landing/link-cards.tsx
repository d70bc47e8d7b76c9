import { Link } from "@remix-run/react";
import { ArrowUpRight, BookOpen } from "lucide-react";
import { useShell } from "../shell/shell-data.ts";

const MANUAL = { title: "User manual", url: "/manual", description: "How to use this portal" };

export function LinkCards() {
  const { links, ask } = useShell().platform;
  const cards = [...links, MANUAL, ...(ask ? [ask] : [])];
  return (
    <nav aria-label="Tools and help" className="flex flex-wrap gap-3">
      {cards.map((card) => {
        const { title, url, description } = card;
        const Icon = card === MANUAL ? BookOpen : ArrowUpRight;
        return (
          <Link
            key={title + url}
            to={url}
            reloadDocument={card !== MANUAL}
            className="group min-w-0 grow basis-36 rounded-lg border bg-surface px-4 py-3 transition-colors hover:border-accent"
          >
            <span className="flex justify-between gap-2 font-medium">
              {title}
              <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-muted group-hover:text-accent" />
            </span>
            <span className="wrap-anywhere mt-0.5 block text-[13px] text-muted">
              {description ?? new URL(url).host}
            </span>
          </Link>
        );
      })}
    </nav>
  );
}
