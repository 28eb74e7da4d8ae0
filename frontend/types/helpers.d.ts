// The types that JSDoc cannot spell comfortably.
import type { paths } from './api.d.ts';

export type Child = Node | string | number | false | null | undefined | Child[];

export type Tag = keyof HTMLElementTagNameMap;

/** An element's properties, and its attributes with a dash. Nothing here takes markup. */
export type Props<K extends Tag> = Partial<
  Omit<HTMLElementTagNameMap[K], 'innerHTML' | 'outerHTML' | 'style' | 'toString' | 'valueOf'>
> & { [attribute: `${'aria' | 'data'}-${string}`]: string | number | boolean | undefined };

export interface Route {
  /** The path's one variable segment, if it has one. */
  id: string;
  query: URLSearchParams;
  /** Aborted when the visitor leaves the view. */
  signal: AbortSignal;
}

export type View = (route: Route) => Promise<Child>;

export type Routes = Record<string, () => Promise<{ default: View }>>;

export type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';

type Json = 'application/json; charset=utf-8';

type PathWith<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never;
}[keyof paths];

type Body<Operation> = Operation extends { requestBody?: { content: infer Content } }
  ? Content extends Record<Json, infer Value>
    ? Value
    : Blob
  : never;

type Options<Operation> = Operation extends { parameters: { path?: infer P; query?: infer Q } }
  ? ([P] extends [never]
      ? unknown
      : unknown extends P
        ? unknown
        : P extends object
          ? P
          : unknown) & {
      query?: Q;
      body?: Body<Operation>;
      signal?: AbortSignal;
      idempotencyKey?: string;
    }
  : never;

type Success<Operation> = Operation extends { responses: infer Responses }
  ? Responses[keyof Responses & (200 | 201 | 202 | 204)] extends { content: Record<Json, infer V> }
    ? V
    : undefined
  : never;

/** Calls an operation of openapi.yaml. Path parameters sit among the options, by name. */
export type Call<M extends Method> = <P extends PathWith<M>>(
  path: P,
  ...options: P extends `${string}{${string}` ? [Options<paths[P][M]>] : [Options<paths[P][M]>?]
) => Promise<Success<paths[P][M]>>;

export type Api = { [M in Method]: Call<M> };
