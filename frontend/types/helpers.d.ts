// The types that JSDoc cannot spell comfortably.
import type { ComponentChildren, JSX } from 'preact';
import type { paths } from './api.d.ts';

export type Child = ComponentChildren;

/** The attributes of an element. */
export type Props<Tag extends keyof JSX.IntrinsicElements> = JSX.IntrinsicElements[Tag];

export interface Route {
  /** The path's one variable segment, if it has one. */
  id: string;
  query: URLSearchParams;
  /** Aborted when the visitor leaves the view, or it is redrawn. */
  signal: AbortSignal;
}

/** Loads what a page needs, and returns what to draw. */
export type View = (route: Route) => Promise<Child>;

export type Routes = Record<string, View>;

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
