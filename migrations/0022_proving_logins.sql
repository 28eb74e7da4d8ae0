-- It is not unique, because release 0.1.0 verified several spellings of one inbox. See accounts/inboxes.rs.
create index accounts_by_inbox on accounts (inbox_of(login)) where verified and login is not null;

-- The verified inboxes that accounts have left by changing their logins.
create table former_inboxes (
    inbox text collate "C" not null,
    account_id uuid not null references accounts,
    left_at timestamptz not null default now(),
    primary key (inbox, account_id)
);
create index former_inboxes_by_account on former_inboxes (account_id);

-- When a password or a code opened this session. A link or a merchant's token proves neither.
alter table sessions add column proved_at timestamptz;

-- The account has since passed to someone who may not be the person that gave this address.
alter table deliveries add column hidden boolean not null default false;

-- Whether an account has used any of its allowance, before then, in a sale that has not ended.
create function is_in_a_sale(account uuid, before timestamptz) returns boolean language sql stable as $$
    select exists (
        select from purchases join sales on sales.id = sale_id
        where buyer_id = account and (holds or lapsed or excluded is not null)
            and admitted_at <= before and ends_at > now())
$$;
