import { useLocation } from "@remix-run/react";
import { withParams } from "#app/paths.ts";
import { ButtonLink, type ButtonLook } from "#app/ui/button.tsx";

/** The page that is open, without the base path. */
export function useCurrentPath(): string {
  const { pathname, search } = useLocation();
  return `${pathname}${search}`;
}

export function SignInLink(look: ButtonLook) {
  const path = useCurrentPath();
  const next = path.startsWith("/sign-in") ? undefined : path;
  return (
    <ButtonLink {...look} reloadDocument to={`/sign-in${withParams("", { next })}`}>
      Sign in
    </ButtonLink>
  );
}
