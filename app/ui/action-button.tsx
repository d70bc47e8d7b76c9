import { type ComponentProps, useState } from "react";
import { type ApiCall, useApi } from "#app/use-api.ts";
import { Button } from "./button.tsx";
import { ErrorLine } from "./form.tsx";
import { Modal } from "./modal.tsx";

interface ActionButtonProps extends ComponentProps<typeof Button> {
  call: ApiCall;
  /** An accessible name, for a button whose text makes sense only beside its row. */
  label?: string;
  /** Shown for confirmation first, where the action cannot simply be taken back. */
  consequence?: string;
}

/** Makes one call of the API, and shows a refusal below itself. */
export function ActionButton({ call, label, consequence, ...button }: ActionButtonProps) {
  const { send, pending, error } = useApi();
  const [isAsking, setAsking] = useState(false);
  function act() {
    setAsking(false);
    if (!pending) send(...call);
  }
  return (
    <div className="whitespace-normal">
      <Button small aria-label={label} {...button} onClick={consequence ? () => setAsking(true) : act} />
      <ErrorLine error={error} />
      {isAsking && (
        <Modal danger title={`${label}?`} submit="Confirm" onSubmit={act} onCancel={() => setAsking(false)}>
          <p>{consequence}</p>
        </Modal>
      )}
    </div>
  );
}
