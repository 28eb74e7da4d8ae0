alter type sale_mode add value 'fair_start';
alter type loss_reason add value 'excluded';
create type exclusion as enum ('before_draw', 'after_draw');

alter table sales
    add column lobby_seconds integer not null default 600,
    -- The units of a fair start are still being given to its winners.
    add column first_serving boolean not null default false,
    add column invitation_only boolean not null default false,
    add column open_to_all_at timestamptz;

-- When the merchant shut this purchase out, if they did.
alter table purchases add column excluded exclusion;

-- Codes that let their holders into a sale.
create table invitations (
    sale_id uuid not null references sales on delete cascade,
    code text collate "C" not null,
    single_use boolean not null,
    primary key (sale_id, code)
);

-- The accounts that have given a sale a code. The row outlives a deleted account, which keeps a
-- single-use code spent.
create table invitees (
    account_id uuid not null references accounts,
    sale_id uuid not null,
    code text collate "C" not null,
    single_use boolean not null,
    primary key (account_id, sale_id),
    foreign key (sale_id, code) references invitations on delete cascade
);
create index invitees_by_code on invitees (sale_id, code);
create unique index one_invitee_per_single_use_code on invitees (sale_id, code) where single_use;

-- The mailbox that a login reaches. A plus tag makes no other, and at Gmail nor do dots or the second
-- domain. A phone number is its own.
create function inbox_of(login text) returns text language sql immutable parallel safe as $$
    select case
        when login ~ '@(gmail|googlemail)\.com$'
            then replace(regexp_replace(login, '(?<=.)(\+[^@]*)?@.*', ''), '.', '') || '@gmail.com'
        else regexp_replace(login, '(?<=.)\+[^@]*@', '@')
    end
$$;
