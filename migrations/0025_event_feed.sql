-- One row stands for the same event of many orders or sales, so a rush writes one for each commit.
create table events (
    id uuid primary key,
    type text not null,
    at timestamptz not null,
    subjects uuid[] not null,
    count integer not null generated always as (cardinality(subjects)) stored,
    -- An event that follows from another has a higher number.
    number bigint generated always as identity,
    -- Its place in the feed. It is given after the commit, so that no event appears behind a reader.
    position bigint,
    expires_at timestamptz not null default now() + interval '30 days'
);
alter table events alter subjects set storage external;
create index events_by_position on events (position);
create index events_by_expiry on events (expires_at);

alter table sales
    add column start_in_feed boolean not null default false,
    add column end_in_feed boolean not null default false;
update sales set start_in_feed = starts_at <= now(), end_in_feed = ends_at <= now() where published;
create index sales_due_in_feed on sales (starts_at) where published and not end_in_feed;

-- Slot 0 is FLASHSALE_WEBHOOK_URL, whose address and secret are not stored. A slot names an outbox topic.
create table webhook_endpoints (
    id uuid primary key,
    slot integer not null unique,
    url text,
    secret text,
    -- Null stands for every type, those of later releases included.
    event_types text[],
    -- The feed has been turned into jobs up to here.
    cursor text not null,
    created_at timestamptz not null default now()
);

update outbox set payload = jsonb_build_object(
    'id', id,
    'type', 'order.' || coalesce(payload->>'status', 'created'),
    'at', payload->'at',
    'subject', payload->'order_id')
where topic = 'webhook';
