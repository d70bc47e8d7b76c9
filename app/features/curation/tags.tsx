import { Link } from "@remix-run/react";
import { Tag } from "lucide-react";
import { Badge } from "#app/ui/index.ts";
import { withFilter } from "#catalog/model/search-syntax.ts";
import { searchPath } from "../search/search-path.ts";

export function TagLinks({ tags }: { tags: string[] | undefined }) {
  return tags?.map((tag) => (
    <Link key={tag} to={searchPath(withFilter("", "tag", tag))} className="flex max-w-full">
      <Badge>
        <Tag aria-hidden /> {tag}
      </Badge>
    </Link>
  ));
}
