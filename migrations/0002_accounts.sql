create type channel as enum ('web', 'android', 'ios', 'api');
create type scope as enum ('catalog', 'sales', 'orders', 'accounts', 'buyer_sessions', 'tokens', 'metrics');

create table accounts (
    id uuid primary key,
    login text constraint one_account_per_login unique,
    external_id text constraint one_account_per_external_id unique,
    password_hash text,
    nickname text not null,
    level integer not null default 0,
    verified boolean not null default false,
    admin boolean not null default false,
    blocked boolean not null default false,
    created_at timestamptz not null default now(),
    deleted_at timestamptz
);

create table sessions (
    token_hash bytea primary key,
    account_id uuid not null references accounts,
    channel channel not null,
    expires_at timestamptz not null
);
create index sessions_by_account on sessions (account_id);
create index sessions_by_expiry on sessions (expires_at);

create table api_tokens (
    id uuid primary key,
    token_hash bytea not null unique,
    name text not null,
    scopes scope[] not null,
    created_at timestamptz not null default now(),
    revoked_at timestamptz
);

-- Histories record an actor as 'account:<id>', 'token:<id>' or a plain word such as 'system'.
create function actor_name(actor text) returns text language sql stable as $$
    select case split_part(actor, ':', 1)
        when 'account' then (select nickname from accounts where id = split_part(actor, ':', 2)::uuid)
        when 'token' then (select name from api_tokens where id = split_part(actor, ':', 2)::uuid)
    end
$$;
