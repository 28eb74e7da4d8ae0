-- The one row that makes this database a shop. Every node reads its identity and signing key here.
create table shop (
    only_row boolean primary key default true check (only_row),
    id uuid not null,
    signing_key bytea not null
);

-- Every node follows this log, so a lost broadcast delays an invalidation and never loses it.
create table invalidations (
    id bigint generated always as identity primary key,
    cache text not null,
    key text not null,
    at timestamptz not null default clock_timestamp()
);
create index invalidations_by_time on invalidations (at);

-- Calls to the outside that are owed. A row goes when its call succeeds.
create table outbox (
    id uuid primary key,
    topic text not null,
    payload jsonb not null,
    created_at timestamptz not null default now(),
    due_at timestamptz not null default now(),
    attempts integer not null default 0,
    last_error text,
    failed_at timestamptz
);
create index outbox_due on outbox (topic, due_at) where failed_at is null;
create index outbox_troubled on outbox (topic, id) where last_error is not null;
create index outbox_failed on outbox (topic, failed_at) where failed_at is not null;
