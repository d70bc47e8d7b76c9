import { useFetcher } from "@remix-run/react";
import clsx from "clsx";
import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { FormError } from "#app/ui/banner.tsx";
import { Button, type ButtonLook } from "#app/ui/button.tsx";
import { Card } from "#app/ui/layout.tsx";
import { GRANTED_ROLES, type GrantedRole, ROLE_TITLES } from "#catalog/access/caller.ts";
import { ErrorLine } from "../curation/controls.tsx";

interface AddCardProps<Result> {
  title: string;
  description: string;
  submit: string;
  intent?: string;
  /** Shows what the action returned. */
  outcome?(result: Result): ReactNode;
  children: ReactNode;
}

/** A row of fields that is emptied once it is accepted, and keeps what was typed if it is not. */
export function AddCard<Result>({
  title,
  description,
  submit,
  intent = "add",
  outcome,
  children,
}: AddCardProps<Result>) {
  const fetcher = useFetcher();
  const form = useRef<HTMLFormElement>(null);
  const result = fetcher.data as object | undefined;
  const accepted = result && !("error" in result) ? result : undefined;
  useEffect(() => {
    if (accepted) form.current?.reset();
  }, [accepted]);
  return (
    <Card title={title} description={description}>
      <div className="space-y-3">
        <fetcher.Form ref={form} method="post" className="flex flex-wrap items-end gap-3">
          <input type="hidden" name="intent" value={intent} />
          {children}
          <Button type="submit" variant="primary" disabled={fetcher.state !== "idle"}>
            {submit}
          </Button>
        </fetcher.Form>
        <FormError result={result} />
        {accepted && outcome?.(accepted as Result)}
      </div>
    </Card>
  );
}

export function Field({ label, className, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label className={clsx("flex min-w-0 flex-col gap-1 text-muted text-xs", className ?? "grow basis-48")}>
      {label}
      <input autoComplete="off" {...input} className="field" />
    </label>
  );
}

export function RoleOptions({ lowest = "viewer", saved }: { lowest?: GrantedRole; saved?: GrantedRole }) {
  return GRANTED_ROLES.slice(GRANTED_ROLES.indexOf(lowest)).map((role) => (
    <option key={role} value={role} data-saved={role === saved || undefined}>
      {ROLE_TITLES[role]}
    </option>
  ));
}

export function RoleField({ initial }: { initial: string }) {
  return (
    <label className="flex flex-col gap-1 text-muted text-xs">
      Role
      <select name="role" defaultValue={initial} className="field">
        <RoleOptions />
      </select>
    </label>
  );
}

interface RowActionProps extends ButtonLook {
  fields: Record<string, string>;
  label: string;
  /** Asked first, where the action cannot simply be taken back. */
  question?: string;
  children: ReactNode;
}

export function RowAction({ fields, label, question, children, ...look }: RowActionProps) {
  const fetcher = useFetcher<{ error?: string }>();
  return (
    <fetcher.Form
      method="post"
      className="whitespace-normal"
      onSubmit={(event) => {
        if (question && !window.confirm(question)) event.preventDefault();
      }}
    >
      {Object.entries(fields).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      <Button small type="submit" aria-label={label} {...look}>
        {children}
      </Button>
      <ErrorLine error={fetcher.data?.error} />
    </fetcher.Form>
  );
}
