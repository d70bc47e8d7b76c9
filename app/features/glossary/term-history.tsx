import { Form } from "@remix-run/react";
import { Undo2 } from "lucide-react";
import { Button, ButtonLink } from "#app/ui/button.tsx";
import { Card } from "#app/ui/layout.tsx";
import { Time } from "#app/ui/time.tsx";
import type { listTermEdits } from "#catalog/glossary";
import { FieldChanges } from "./field-changes.tsx";

export function TermHistory({ items, next }: ReturnType<typeof listTermEdits>) {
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
                <Form method="post" preventScrollReset>
                  <Button small type="submit" name="undo" value={revision}>
                    <Undo2 aria-hidden /> Undo
                  </Button>
                </Form>
              )}
            </div>
            <FieldChanges changes={changes} />
          </li>
        ))}
      </ol>
    </Card>
  );
}
