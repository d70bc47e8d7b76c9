import { isRouteErrorResponse, useParams, useRouteError } from "@remix-run/react";
import { CircleAlert, Lock, SearchX } from "lucide-react";
import { withParams } from "#app/paths.ts";
import { Button, ButtonLink, EmptyState } from "#app/ui/index.ts";
import { SignInLink } from "../access/session-controls.tsx";

const LOOKS: Record<number, { icon: typeof Lock; title: string }> = {
  400: { icon: CircleAlert, title: "That address is not quite right" },
  401: { icon: Lock, title: "You are not signed in" },
  403: { icon: Lock, title: "This page is not open to you" },
  404: { icon: SearchX, title: "Not found" },
  429: { icon: CircleAlert, title: "Too many requests" },
  409: { icon: CircleAlert, title: "That cannot be shown as asked" },
};

export function ErrorPage() {
  const error = useRouteError();
  const { name } = useParams();
  const response = isRouteErrorResponse(error) ? error : undefined;
  const look = LOOKS[response?.status ?? 500] ?? { icon: CircleAlert, title: "Something went wrong" };
  return (
    <div className="py-12">
      <h1 className="sr-only">{look.title}</h1>
      <EmptyState
        {...look}
        action={
          <>
            {response?.status === 401 && <SignInLink variant="primary" />}
            {name && response?.status !== 401 && (
              <ButtonLink to={`/search${withParams("", { q: name })}`}>Search for that name</ButtonLink>
            )}
            {!response && (
              <Button variant="primary" onClick={() => location.reload()}>
                Try again
              </Button>
            )}
            <ButtonLink to="/">Go to the start page</ButtonLink>
          </>
        }
      >
        {response
          ? String(response.data)
          : "Try again in a moment. If it keeps happening, an administrator will find the cause in the log."}
      </EmptyState>
    </div>
  );
}
