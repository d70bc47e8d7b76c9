import { useFetcher } from "@remix-run/react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonLook, buttonClass } from "#app/ui/button.tsx";
import { ErrorLine } from "#app/ui/form.tsx";
import { Modal } from "#app/ui/modal.tsx";

interface RowActionProps extends ButtonLook {
  fields: Record<string, string>;
  label: string;
  /** Shown for confirmation first, where the action cannot simply be taken back. */
  consequence?: string;
  children: ReactNode;
}

export function RowAction({ fields, label, consequence, children, ...look }: RowActionProps) {
  const fetcher = useFetcher<{ error?: string } | null>();
  const [isAsking, setAsking] = useState(false);
  function confirm() {
    setAsking(false);
    fetcher.submit(fields, { method: "post" });
  }
  return (
    <div className="whitespace-normal">
      <fetcher.Form method="post">
        {Object.entries(fields).map(([name, value]) => (
          <input key={name} type="hidden" name={name} value={value} />
        ))}
        {consequence ? (
          <>
            <Button
              small
              aria-label={label}
              {...look}
              className="noscript:hidden"
              onClick={() => setAsking(true)}
            >
              {children}
            </Button>
            <noscript>
              <details>
                <summary aria-label={label} className={buttonClass({ small: true, ...look })}>
                  {children}
                </summary>
                <p className="my-1 text-xs">{consequence}</p>
                <Button small type="submit" {...look}>
                  Confirm
                </Button>
              </details>
            </noscript>
          </>
        ) : (
          <Button small type="submit" aria-label={label} {...look}>
            {children}
          </Button>
        )}
      </fetcher.Form>
      <ErrorLine error={fetcher.data?.error} />
      {isAsking && (
        <Modal
          danger
          title={`${label}?`}
          submit="Confirm"
          onSubmit={confirm}
          onCancel={() => setAsking(false)}
        >
          <p>{consequence}</p>
        </Modal>
      )}
    </div>
  );
}
