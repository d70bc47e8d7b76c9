import { useHref } from "@remix-run/react";
import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { SIGNED_OUT } from "#app/use-api.ts";
import { Button } from "./button.tsx";
import { DraftWarning } from "./restricted-names.tsx";

export function ErrorLine({ error }: { error: string | undefined }) {
  if (!error) return null;
  return (
    <p role="alert" className="wrap-anywhere text-bad text-xs">
      <ErrorText error={error} />
    </p>
  );
}

/** Signing in takes another tab, so that this one keeps its form. */
export function ErrorText({ error }: { error: string }) {
  const signIn = useHref("/sign-in");
  if (error !== SIGNED_OUT) return error;
  return (
    <>
      {error}{" "}
      <a href={signIn} target="_blank" rel="noreferrer" className="underline">
        Sign in in a new tab
      </a>
      , then try again.
    </>
  );
}

/** What a form holds, with the button that was pressed. */
export type Fields = Partial<Record<string, string>>;

interface ApiFormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSubmit(fields: Fields, form: HTMLFormElement): void;
}

/** With the method `dialog` the browser sends nothing itself, so Enter loses no words before the scripts load. */
export function ApiForm({ onSubmit, ...props }: ApiFormProps) {
  return (
    <form
      {...props}
      method="dialog"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget, (event.nativeEvent as SubmitEvent).submitter);
        onSubmit(Object.fromEntries(data) as Fields, event.currentTarget);
      }}
    />
  );
}

export interface InlineFormProps {
  label: string;
  submit: string;
  /** Where submitting takes something away. */
  danger?: boolean;
  busy?: boolean;
  error?: string;
  hint?: ReactNode;
  onSubmit(form: FormData): void;
  onCancel(): void;
  children?: ReactNode;
}

export function InlineForm({
  label,
  submit,
  danger,
  busy,
  error,
  hint,
  onSubmit,
  onCancel,
  children,
}: InlineFormProps) {
  return (
    <ApiForm
      aria-label={label}
      className="w-full min-w-0 space-y-2"
      onKeyDown={({ key }) => key === "Escape" && onCancel()}
      onSubmit={(_, form) => busy || onSubmit(new FormData(form))}
    >
      {children}
      <DraftWarning />
      <ErrorLine error={error} />
      <div className="flex flex-wrap items-center gap-2">
        <Button small type="submit" variant={danger ? "danger" : "primary"} disabled={busy}>
          {submit}
        </Button>
        <Button small variant="quiet" onClick={onCancel}>
          Cancel
        </Button>
        {hint && <span className="ml-auto text-muted text-xs max-md:hidden">{hint}</span>}
      </div>
    </ApiForm>
  );
}

interface LabelledProps {
  label: string;
  note?: string;
  className?: string;
  /** Its control has several parts and its own name. A click on a `label` would press the first of them. */
  isGroup?: boolean;
  children: ReactNode;
}

export function Labelled({ label, note, className, isGroup, children }: LabelledProps) {
  const Frame = isGroup ? "div" : "label";
  return (
    <Frame className={clsx("flex flex-col gap-1 text-[13px]", className)}>
      <span className="font-medium">
        {label} {note && <span className="font-normal text-muted">{note}</span>}
      </span>
      {children}
    </Frame>
  );
}
