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
