import { Undo2 } from "lucide-react";
import { Button, ButtonLink, Card, Time } from "#app/ui/index.ts";
import type { listTermEdits } from "#catalog/glossary";
import { FIELD_TEXT, type FieldChange } from "#catalog/model/terms.ts";
import { BeforeAfter } from "../curation/before-after.tsx";

export function FieldChanges({ changes }: { changes: FieldChange[] }) {
  return changes.map(({ field, before, after }) => (
    <div key={field} className="mt-2 grid gap-x-3 text-[13px] sm:grid-cols-[7rem_minmax(0,1fr)]">
      <span className="text-muted">{FIELD_TEXT[field].label}</span>
      <BeforeAfter before={before} after={after} />
    </div>
  ));
}

type Props = ReturnType<typeof listTermEdits> & { onUndo(revision: number): void };

export function TermHistory({ items, next, onUndo }: Props) {
  return (
    <Card
      flush
      title="History"
      actions={
        next && (
          <ButtonLink small preventScrollReset to={`?cursor=${next}`}>
            Older edits
          </ButtonLink>
        )
      }
    >
      <ol className="divide-y">
        {items.map(({ revision, authorName, at, undoes, created, changes, canUndo }) => (
          <li key={revision} className="px-4 py-3 text-[13px]">
            <div className="flex items-center justify-between gap-3">
              <p className="wrap-anywhere text-muted">
                <span className="font-medium text-ink">{authorName}</span>{" "}
                {created ? "added the term" : undoes ? "undid an edit" : "edited it"} <Time at={at} />
              </p>
              {canUndo && (
                <Button small onClick={() => onUndo(revision)}>
                  <Undo2 aria-hidden /> Undo
                </Button>
              )}
            </div>
            <FieldChanges changes={changes} />
          </li>
        ))}
      </ol>
    </Card>
  );
}
