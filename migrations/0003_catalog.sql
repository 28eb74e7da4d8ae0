create table products (
    id uuid primary key,
    name text not null,
    title text,
    description text,
    brand text,
    image_url text,
    list_price bigint not null check (list_price >= 0),
    currency text not null,
    created_at timestamptz not null default now()
);

-- A row never changes, since its name follows from its content.
create table pictures (
    name text primary key,
    content bytea not null,
    avatar_of uuid unique references accounts,
    created_at timestamptz not null default now()
);
-- The content is compressed already.
alter table pictures alter content set storage external;

-- What the merchant has put on the home page, each list in the order shown.
create table showcase (
    only_row boolean primary key default true check (only_row),
    banners jsonb not null default '[]',
    brands jsonb not null default '[]',
    featured uuid[] not null default '{}'
);
insert into showcase default values;

-- The products that `up --demo` made, so that it finds them again whatever they are renamed to.
create table demo_products (
    sample text primary key,
    product_id uuid not null references products on delete cascade
);
