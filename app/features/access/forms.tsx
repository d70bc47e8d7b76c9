import clsx from "clsx";
import { type ComponentProps, Fragment, type ReactNode, useState } from "react";
import { ApiForm, Button, Card, type Fields, FormError, Labelled } from "#app/ui/index.ts";
import { type ApiCall, useApi } from "#app/use-api.ts";
import { GRANTED_ROLES, type GrantedRole, ROLE_TITLES } from "#catalog/model/caller.ts";
import { ListInput, OwnerInput } from "../curation/list-input.tsx";

interface AddCardProps<Result> {
  title: string;
  description: string;
  submit: string;
  call(fields: Fields, form: FormData): ApiCall;
  /** Shows what the call answered. */
  outcome?(result: Result): ReactNode;
  children: ReactNode;
}

/** A row of fields that is emptied once it is accepted, and keeps what was typed if it is not. */
export function AddCard<Result>({
  title,
  description,
  submit,
  call,
  outcome,
  children,
}: AddCardProps<Result>) {
  const { send, busy, error } = useApi();
  const [result, setResult] = useState<Result>();
  const [added, setAdded] = useState(0);
  async function add(fields: Fields, form: HTMLFormElement) {
    const answer = await send<Result>(...call(fields, new FormData(form)));
    setResult(answer.ok ? answer.body : undefined);
    if (answer.ok) setAdded(added + 1);
  }
  return (
    <Card title={title} description={description}>
      <div className="space-y-3">
        <ApiForm onSubmit={add} className="flex flex-wrap items-end gap-3">
          <Fragment key={added}>{children}</Fragment>
          <Button type="submit" variant="primary" disabled={busy}>
            {submit}
          </Button>
        </ApiForm>
        <FormError error={error} />
        {result && outcome?.(result)}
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

export function OwnerField(props: ComponentProps<typeof OwnerInput>) {
  return (
    <Labelled isGroup label={props.label} className="min-w-0 grow basis-48">
      <OwnerInput required {...props} />
    </Labelled>
  );
}

/** `listIn(form, "teams")` reads it. */
export function TeamsField({ label }: { label: string }) {
  return (
    <Labelled isGroup label={label} className="min-w-0 grow basis-48">
      <ListInput floating kind="teams" label={label} initial={[]} />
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
