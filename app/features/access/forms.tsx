import { useActionData, useFetcher } from "@remix-run/react";
import clsx from "clsx";
import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { FormError } from "#app/ui/banner.tsx";
import { Button } from "#app/ui/button.tsx";
import { Labelled } from "#app/ui/form.tsx";
import { Card } from "#app/ui/layout.tsx";
import { GRANTED_ROLES, type GrantedRole, ROLE_TITLES } from "#catalog/model/caller.ts";

interface AddCardProps<Result> {
  title: string;
  description: string;
  submit: string;
  /** Shows what the action returned. */
  outcome?(result: Result): ReactNode;
  children: ReactNode;
}

/** A row of fields that is emptied once it is accepted, and keeps what was typed if it is not. */
export function AddCard<Result>({ title, description, submit, outcome, children }: AddCardProps<Result>) {
  const fetcher = useFetcher();
  const form = useRef<HTMLFormElement>(null);
  // Without JavaScript, the answer to any of the page's forms comes with the page.
  const posted = useActionData();
  const result = (fetcher.data ?? posted) as object | null | undefined;
  const accepted = result && !("error" in result) ? result : undefined;
  useEffect(() => {
    if (accepted) form.current?.reset();
  }, [accepted]);
  return (
    <Card title={title} description={description}>
      <div className="space-y-3">
        <fetcher.Form ref={form} method="post" className="flex flex-wrap items-end gap-3">
          <input type="hidden" name="intent" value="add" />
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
    <Labelled label={label} className={clsx("min-w-0", className ?? "grow basis-48")}>
      <input autoComplete="off" {...input} className="field" />
    </Labelled>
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
    <Labelled label="Role">
      <select name="role" defaultValue={initial} className="field">
        <RoleOptions />
      </select>
    </Labelled>
  );
}
