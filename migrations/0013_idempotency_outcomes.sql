alter table idempotency_records
    -- Set by the request's own transaction, so it is true exactly when the request has taken effect.
    add column acted boolean not null default false,
    -- The request's node moves this on while it runs. A claim that has none never set `acted` either.
    add column running_until timestamptz;
