// Warns an author whose text names restricted data: while they type, and once it is saved.
import { useHref, useParams } from "@remix-run/react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { request, WarningContext } from "#app/use-api.ts";
import { ALL_PROSE_FIELDS } from "#catalog/model/prose.ts";
import { Banner } from "./banner.tsx";
import { Button } from "./button.tsx";

const TYPING_PAUSE_MS = 400;

/**
 * Watches the free-text fields of its form. They concern the asset in the form's `about` field, or else the page's
 * asset.
 */
export function DraftWarning() {
  const line = useRef<HTMLParagraphElement>(null);
  const url = useHref("/api/v1/drafts/check");
  const { name } = useParams();
  const [warning, setWarning] = useState<string | null>(null);
  useEffect(() => {
    const form = line.current?.closest("form");
    if (!form) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const checkSoon = () => {
      clearTimeout(timer);
      const own = setTimeout(async () => {
        const data = new FormData(form);
        const words = ALL_PROSE_FIELDS.filter((field) => data.get(field)).map((it) => [it, data.get(it)]);
        if (words.length === 0) return setWarning(null);
        const draft = { ...Object.fromEntries(words), about: data.get("about") ?? name };
        const answer = await request<{ warning: string | null }>(url, "POST", draft);
        if (timer === own && answer.ok) setWarning(answer.body.warning);
      }, TYPING_PAUSE_MS);
      timer = own;
    };
    form.addEventListener("input", checkSoon);
    return () => {
      clearTimeout(timer);
      form.removeEventListener("input", checkSoon);
    };
  }, [url, name]);
  return (
    <p ref={line} aria-live="polite" className="wrap-anywhere w-full text-warn text-xs empty:hidden">
      {warning}
    </p>
  );
}

/** It stays until it is closed, since the form that it concerns has gone. */
export function SavedWarnings({ children }: { children: ReactNode }) {
  const [warning, setWarning] = useState<string>();
  return (
    <WarningContext.Provider value={setWarning}>
      {children}
      {warning && (
        <div className="fixed right-4 bottom-4 z-40 w-[min(32rem,calc(100vw-2rem))] rounded-lg border bg-surface shadow-xl">
          <Banner
            tone="warn"
            title="Saved"
            action={
              <Button small onClick={() => setWarning(undefined)}>
                Close
              </Button>
            }
          >
            {warning}
          </Banner>
        </div>
      )}
    </WarningContext.Provider>
  );
}
