import { Link } from "@remix-run/react";
import clsx from "clsx";
import { Check } from "lucide-react";
import { Button, ButtonLink, Time } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { InboxEntry, Line } from "#catalog/notifications";
import { formatNumber } from "#catalog/util/format.ts";

const ITEMS_IN_SIGHT = 5;

export function InboxEntryRow({ entry }: { entry: InboxEntry }) {
  const { send, pending } = useApi();
  const isRead = entry.read || pending;
  const markRead = () => {
    if (!isRead) send("POST", "/inbox/read", { id: entry.id });
  };
  const listOf = (items: Line[]) => (
    <ul className="mt-2 space-y-2 border-l-2 pl-3 text-[13px]">
      {items.map((item) => (
        <li key={`${item.link} ${item.title} ${item.text}`}>
          <LineView line={item} onOpen={markRead} />
        </li>
      ))}
    </ul>
  );
  const folded = entry.items.slice(ITEMS_IN_SIGHT);

  return (
    <li className="flex gap-3 px-4 py-3">
      <span className={clsx("mt-1.5 size-2 shrink-0 rounded-full", !isRead && "bg-accent")}>
        {!isRead && <span className="sr-only">Unread</span>}
      </span>
      <div className="wrap-anywhere min-w-0 flex-1">
        <LineView line={entry} onOpen={markRead} className={isRead ? "font-medium" : "font-semibold"} />
        {entry.items.length > 0 && listOf(entry.items.slice(0, ITEMS_IN_SIGHT))}
        {folded.length > 0 && (
          <details className="mt-2">
            <summary className="cursor-pointer text-muted text-xs">{folded.length + entry.more} more</summary>
            {listOf(folded)}
            {entry.more > 0 && (
              <p className="mt-2 text-muted text-xs">A further {formatNumber(entry.more)} are not listed.</p>
            )}
          </details>
        )}
        <p className="mt-1 text-muted text-xs">
          <Time at={entry.at} />
        </p>
      </div>
      {!isRead && (
        <Button small variant="quiet" onClick={markRead} title="Mark as read">
          <Check aria-hidden />
          <span className="max-sm:sr-only">Mark as read</span>
        </Button>
      )}
    </li>
  );
}

function LineView({ line, onOpen, className }: { line: Line; onOpen(): void; className?: string }) {
  const { title, text, link, actions = [] } = line;
  return (
    <>
      <p className={className}>
        {link ? (
          <Link to={link} onClick={onOpen} className="hover:text-accent hover:underline">
            {title}
          </Link>
        ) : (
          title
        )}
      </p>
      {text && <p className="whitespace-pre-line text-[13px] text-muted">{text}</p>}
      {actions.length > 0 && (
        <p className="mt-1.5 flex flex-wrap gap-2">
          {actions.map(({ label, link }) => (
            <ButtonLink key={link} small to={link} onClick={onOpen}>
              {label}
            </ButtonLink>
          ))}
        </p>
      )}
    </>
  );
}
