alter type scope add value 'shipping';
alter type scope add value 'owner';
create type staff_role as enum ('owner', 'manager', 'support', 'warehouse');

-- The oldest administrator who can sign in becomes the owner, and the others become managers.
alter table accounts add column role staff_role;
update accounts set role = 'manager' where admin;
update accounts set role = 'owner' where id = (select id from accounts where admin order by blocked, id limit 1);

drop trigger an_administrator_ends_the_first_run on accounts;
alter table accounts
    drop column admin,
    add column admin boolean not null generated always as (role is not null) stored,
    -- Otherwise a token that only signs buyers in could open a session of the staff.
    add constraint external_accounts_are_buyers check (external_id is null or role is null);
create trigger staff_end_the_first_run after insert or update of role on accounts
    for each row when (new.role is not null) execute function end_first_run();
create index accounts_of_staff on accounts (role) where role is not null;

create table staff_policy (
    only_row boolean primary key default true check (only_row),
    require_second_factor boolean not null default false
);
insert into staff_policy default values;

create table second_factors (
    account_id uuid primary key references accounts,
    secret bytea not null,
    -- It is asked for only once its owner has given a code from it.
    confirmed boolean not null default false,
    -- The 30-second step of the last code that was accepted. No code is accepted twice.
    last_step bigint not null default 0,
    recovery_hashes bytea[] not null default '{}'
);

-- `maker_id` is the member of staff behind a token, even if another of their tokens made it.
alter table api_tokens add column made_by text, add column maker_id uuid references accounts;

-- What staff and tokens have done. It holds ids and no text, so a deleted account leaves nothing in it.
create table activity (
    id bigint generated always as identity primary key,
    at timestamptz not null,
    actor text not null,
    operation text not null,
    subject uuid,
    count bigint,
    finished boolean not null,
    expires_at timestamptz not null default now() + interval '400 days'
);
create index activity_by_actor on activity (actor, id);
create index activity_by_expiry on activity (expires_at);
