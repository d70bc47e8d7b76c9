import { ArrowUpRight } from "lucide-react";
import { useShell } from "../shell/shell-data.ts";

export function LinkCards() {
  const { links, ask } = useShell().platform;
  const cards = ask ? [...links, ask] : links;
  if (cards.length === 0) return null;
  return (
    <nav
      aria-label="Tools and help"
      className="grid grid-cols-[repeat(auto-fit,minmax(min(13rem,100%),1fr))] gap-3"
    >
      {cards.map(({ title, url, description }) => (
        <a
          key={title + url}
          href={url}
          className="group rounded-lg border bg-surface px-4 py-3 transition-colors hover:border-accent"
        >
          <span className="flex items-center justify-between gap-2 font-medium">
            {title}
            <ArrowUpRight aria-hidden className="size-4 shrink-0 text-muted group-hover:text-accent" />
          </span>
          <span className="mt-0.5 block text-[13px] text-muted">{description ?? new URL(url).host}</span>
        </a>
      ))}
    </nav>
  );
}
