import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, Button, ButtonLink, ErrorLine, Modal, Time } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { AddedSource, SourceStatus } from "#catalog/sources";
import { CrawlProgress, OutcomeBadge } from "../crawls/run-status.tsx";
import { ScheduleWords } from "./schedule-picker.tsx";
import { TypeIcon } from "./type-picker.tsx";
import { sourceCall } from "./use-draft.ts";

type Stored = Pick<AddedSource, "name" | "overridden" | "faults">;

export function SourceList({ sources, stored }: { sources: SourceStatus[]; stored: Stored[] }) {
  return (
    <ul aria-label="Sources" className="divide-y">
      {sources.map((source) => (
        <SourceRow
          key={source.name}
          source={source}
          stored={stored.find(({ name }) => name === source.name)}
        />
      ))}
    </ul>
  );
}

function SourceRow({ source, stored }: { source: SourceStatus; stored: Stored | undefined }) {
  const { name, type, schedule, added, busy, lastRun } = source;
  return (
    <li className="flex flex-wrap items-center gap-3 px-4 py-3">
      <TypeIcon type={type} />
      <div className="min-w-0 grow basis-56 space-y-0.5">
        <p className="wrap-anywhere font-semibold">
          {name} <span className="font-normal text-muted">· {type}</span>
        </p>
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1 text-[13px] text-muted">
          <span>
            <ScheduleWords schedule={schedule} />
          </span>
          {busy && <CrawlProgress source={source} />}
          {!busy && lastRun && (
            <span className="flex items-center gap-2">
              <span>
                Crawled <Time at={lastRun.endedAt ?? lastRun.startedAt} />
              </span>
              <OutcomeBadge outcome={lastRun.outcome} />
            </span>
          )}
        </p>
        {stored?.overridden ? (
          <p className="text-warn text-xs">
            A source of this name was also added here. Only the file's is used.
          </p>
        ) : (
          stored?.faults.map(({ field, message }) => <ErrorLine key={field} error={`${field} ${message}.`} />)
        )}
      </div>
      {added ? (
        <ButtonLink small to={`/admin${sourceCall(name)}/edit`} aria-label={`Edit ${name}`}>
          <Pencil aria-hidden /> Edit
        </ButtonLink>
      ) : (
        <Badge>From the configuration file</Badge>
      )}
      {stored && <RemoveSource {...stored} />}
    </li>
  );
}

const CONSEQUENCES: ReactNode = (
  <ul className="list-disc space-y-1.5 pl-5">
    <li>Helios stops crawling it and forgets its settings. Nothing changes in the source itself.</li>
    <li>Assets that no other source reports become out of scope. They leave search and keep their pages.</li>
    <li>
      Descriptions, owners, tags and history are kept. Add the source again, and its assets return with them.
    </li>
  </ul>
);

function RemoveSource({ name, overridden }: Stored) {
  const { send, busy, error } = useApi();
  const [isAsking, setAsking] = useState(false);
  const subject = overridden ? `the unused copy of ${name}` : name;
  return (
    <>
      <Button small variant="quiet" aria-label={`Remove ${subject}`} onClick={() => setAsking(true)}>
        <Trash2 aria-hidden /> {overridden ? "Remove the copy" : "Remove"}
      </Button>
      {isAsking && (
        <Modal
          danger
          title={`Remove ${subject}?`}
          submit="Remove source"
          busy={busy}
          error={error}
          onSubmit={() => send("DELETE", sourceCall(name))}
          onCancel={() => setAsking(false)}
        >
          {overridden ? (
            <p>The configuration file's source carries on, and its assets stay as they are.</p>
          ) : (
            CONSEQUENCES
          )}
        </Modal>
      )}
    </>
  );
}
