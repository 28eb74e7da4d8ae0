-- What became of a request that carried an Idempotency-Key. Only its caller can unseal the record.
create table idempotency_records (
    id bytea primary key,
    actor text not null,
    record bytea not null,
    expires_at timestamptz not null
);
create index idempotency_records_by_actor on idempotency_records (actor);
create index idempotency_records_by_expiry on idempotency_records (expires_at);

-- A cancelled reminder keeps its row, so that asking again never sends a second message.
create table reminders (
    account_id uuid not null,
    sale_id uuid not null,
    wanted boolean not null,
    sent boolean not null default false,
    expires_at timestamptz not null,
    primary key (account_id, sale_id)
);
create index reminders_to_send on reminders (sale_id) where wanted and not sent;
create index reminders_by_expiry on reminders (expires_at);

-- An instant as a message shows it.
create function local_time(instant timestamptz, zone text) returns text language sql stable as $$
    select to_char(instant at time zone zone, 'YYYY-MM-DD HH24:MI') || ' (' || zone || ')'
$$;
