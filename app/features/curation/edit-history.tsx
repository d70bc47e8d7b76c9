import type { SerializeFrom } from "@remix-run/node";
import { Redo2, Undo2 } from "lucide-react";
import { Button, ButtonLink, Card, ErrorLine, Time } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { listEdits } from "#catalog/curation";
import { BeforeAfter } from "./before-after.tsx";

type Edits = SerializeFrom<ReturnType<typeof listEdits>>;
type Entry = Edits["items"][number];

export function EditHistory({ items, next }: Edits) {
  const older = next && (
    <ButtonLink small preventScrollReset to={`?before=${next}`}>
      Older edits
    </ButtonLink>
  );
  return (
    <Card flush title="Edits in Helios" actions={older}>
      {items.length === 0 && <p className="px-4 py-3 text-[13px] text-muted">Nobody has edited this yet.</p>}
      <ol className="divide-y">
        {items.map((entry) => (
          <EditRow key={entry.id} entry={entry} />
        ))}
      </ol>
    </Card>
  );
}

function EditRow({ entry }: { entry: Entry }) {
  const { send, busy, error } = useApi();
  const { id, at, authorName, column, before, after, reason, undoes, isUndo, canUndo } = entry;
  const why = before === after ? "The source's text had changed" : reason;
  const remark = isUndo ? "Undo" : undoes ? "Redo" : why;
  return (
    <li className="grid gap-x-4 gap-y-1 px-4 py-2.5 text-[13px] sm:grid-cols-[7rem_minmax(0,1fr)_4.5rem]">
      <span className="text-muted">
        <Time at={at} />
      </span>
      <div className="space-y-1.5">
        <p className="wrap-anywhere">
          <span className="font-medium">{authorName}</span> {entry.action}
          {column && (
            <>
              {" "}
              of <span className="font-mono">{column}</span>
            </>
          )}
          {remark && <span className="text-muted"> · {remark}</span>}
        </p>
        {entry.hasDetail && <BeforeAfter before={before} after={after} />}
        <ErrorLine error={error} />
      </div>
      {canUndo && (
        <Button
          small
          variant="quiet"
          className="-my-1 w-fit"
          disabled={busy}
          onClick={() => send("POST", `/edits/${id}/undo`)}
        >
          {isUndo ? <Redo2 aria-hidden /> : <Undo2 aria-hidden />} {isUndo ? "Redo" : "Undo"}
        </Button>
      )}
    </li>
  );
}
