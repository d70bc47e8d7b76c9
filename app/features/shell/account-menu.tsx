import { ButtonLink } from "#app/ui/button.tsx";
import { useShell } from "./shell-data.ts";

export function AccountMenu() {
  const { caller } = useShell();
  if (caller.role !== "guest") return <span className="text-[13px] text-muted">{caller.name}</span>;
  return (
    <ButtonLink to="/sign-in" variant="quiet">
      Sign in
    </ButtonLink>
  );
}
