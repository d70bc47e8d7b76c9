import { hash, randomBytes, timingSafeEqual } from "node:crypto";

export const newSecret = (): string => randomBytes(32).toString("base64url");

/** What is stored in a secret's place. With 256 random bits there is nothing for a slow hash to protect. */
export const hashOf = (secret: string): string => hash("sha256", secret, "base64url");

export const isSameSecret = (a: string, b: string): boolean =>
  timingSafeEqual(Buffer.from(hashOf(a)), Buffer.from(hashOf(b)));
