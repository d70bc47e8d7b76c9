import { Link } from "@remix-run/react";
import { BookOpen } from "lucide-react";
import { Badge } from "#app/ui/badge.tsx";
import type { termsOfAsset } from "#catalog/store";
import { termPath } from "./paths.ts";

export function AssetTerms({ terms }: { terms: ReturnType<typeof termsOfAsset> }) {
  if (terms.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-2 text-[13px]">
      <span className="text-muted">Official source of</span>
      {terms.map(({ id, name, columns }) => (
        <Link key={id} to={termPath(id)} prefetch="intent" className="flex max-w-full hover:opacity-80">
          <Badge tone="accent" title={columns.length > 0 ? `In ${columns.join(", ")}` : undefined}>
            <BookOpen aria-hidden /> {name}
          </Badge>
        </Link>
      ))}
    </div>
  );
}
