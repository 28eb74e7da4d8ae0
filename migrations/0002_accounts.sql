create type channel as enum ('web', 'android', 'ios', 'api');
create type scope as enum ('catalog', 'sales', 'orders', 'accounts', 'buyer_sessions', 'tokens', 'metrics');
create type language as enum ('en', 'zh-CN');
create type link_purpose as enum ('reset', 'handoff');

-- Under the "C" collation a search by prefix is a range of the index.
create table accounts (
    id uuid primary key,
    login text collate "C" constraint one_account_per_login unique,
    external_id text collate "C" constraint one_account_per_external_id unique,
    password_hash text,
    nickname text not null,
    language language not null default 'en',
    level integer not null default 0,
    verified boolean not null default false,
    admin boolean not null default false,
    blocked boolean not null default false,
    created_at timestamptz not null default now(),
    last_sign_in_at timestamptz,
    sign_in_count bigint not null default 0,
    deleted_at timestamptz,
    -- Otherwise a token that only signs buyers in could open an administrator's session.
    constraint external_accounts_are_buyers check (external_id is null or not admin)
);
create index accounts_by_nickname on accounts ((lower(nickname) collate "C"));

create table sessions (
    token_hash bytea primary key,
    account_id uuid not null references accounts,
    channel channel not null,
    expires_at timestamptz not null
);
create index sessions_by_account on sessions (account_id);
create index sessions_by_expiry on sessions (expires_at);

-- Links that open an account once.
create table links (
    token_hash bytea primary key,
    account_id uuid not null references accounts,
    purpose link_purpose not null,
    expires_at timestamptz not null
);
create index links_by_account on links (account_id);
create index links_by_expiry on links (expires_at);

-- Codes that prove a login. A hash of six digits would hide nothing; their short life protects them.
create table codes (
    id uuid primary key,
    login text not null,
    language language not null,
    digits text not null,
    wrong_tries integer not null default 0,
    expires_at timestamptz not null
);
create index codes_by_login on codes (login);
create index codes_by_expiry on codes (expires_at);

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
