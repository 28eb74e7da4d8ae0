-- Whether the shop has ever had an administrator. Until then, a link can make its owner.
create table first_run (
    only_row boolean primary key default true check (only_row),
    is_over boolean not null
);
-- A deleted administrator is still known by the sales that they edited.
insert into first_run (is_over) values (
    exists (select from accounts where admin) or exists (select from sale_history where actor like 'account:%'));

create table owner_links (
    token_hash bytea primary key,
    expires_at timestamptz not null
);
create index owner_links_by_expiry on owner_links (expires_at);

-- A trigger, so that the links end however an administrator is made.
create function end_first_run() returns trigger language plpgsql as $$
begin
    update first_run set is_over = true where not is_over;
    return null;
end
$$;
create trigger an_administrator_ends_the_first_run after insert or update of admin on accounts
    for each row when (new.admin) execute function end_first_run();

create type legal_page_kind as enum ('terms', 'privacy', 'returns', 'imprint');

-- Every version of every page. Rows are only added: one with no text takes its page down.
create table legal_pages (
    kind legal_page_kind not null,
    version integer not null,
    markdown text,
    published_at timestamptz not null,
    primary key (kind, version)
);

-- The version of the terms that stood when a purchase was made. Both times are fixed, so an order
-- needs no column for it, and a rush writes nothing more.
create function terms_version(purchase uuid) returns integer language sql stable as $$
    select case when markdown is not null then version end from legal_pages
    where kind = 'terms' and published_at <= (select admitted_at from purchases where id = purchase)
    order by version desc limit 1
$$;
