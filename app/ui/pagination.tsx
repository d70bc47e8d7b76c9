import { useLoaderData, useSearchParams } from "@remix-run/react";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { formatNumber } from "#catalog/util/format.ts";
import { withParams } from "../paths.ts";
import { ButtonLink } from "./button.tsx";

/** For the list that the route's loader read with `paging`. */
export function Pagination({ total }: { total: number }) {
  const { page, pageSize } = useLoaderData<{ page: number; pageSize: number }>();
  const pageCount = Math.ceil(total / pageSize);
  const [params] = useSearchParams();
  if (pageCount <= 1 && page === 1) return null;
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 border-t px-4 py-2">
      <span className="mr-auto text-muted text-xs">
        Page {formatNumber(page)} of {formatNumber(Math.max(pageCount, 1))}
      </span>
      {page > 1 && (
        <ButtonLink small rel="prev" to={withParams(params, { page: Math.min(page - 1, pageCount) || null })}>
          <ChevronLeft aria-hidden /> Previous
        </ButtonLink>
      )}
      {page < pageCount && (
        <ButtonLink small rel="next" to={withParams(params, { page: page + 1 })}>
          Next <ChevronRight aria-hidden />
        </ButtonLink>
      )}
    </nav>
  );
}
