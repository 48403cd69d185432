// The page's view of the API. `npm run types` makes it from the server's own OpenAPI description.
import type { components } from "../../../build/openapi";

/** The server writes every key, including those that have a default. */
type Whole<T> = T extends object ? { [Key in keyof T]-?: Whole<T[Key]> } : T;

declare global {
  type Api<Name extends keyof components["schemas"]> = Whole<components["schemas"][Name]>;
  /** What may stand in an element. Text goes in as text, and what is false or absent is left out. */
  type Child = Node | string | number | false | null | undefined | Child[];
  /** What a screen is given: the number in its address, and a signal that it has been left. */
  type Visit = { id: number; signal: AbortSignal };
}
