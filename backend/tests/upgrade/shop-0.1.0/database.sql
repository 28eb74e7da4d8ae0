SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.challenge_policy AS ENUM (
    'always',
    'when_suspicious',
    'never'
);
CREATE TYPE public.channel AS ENUM (
    'web',
    'android',
    'ios',
    'api'
);
CREATE TYPE public.language AS ENUM (
    'en',
    'zh-CN'
);
CREATE TYPE public.link_purpose AS ENUM (
    'reset',
    'handoff'
);
CREATE TYPE public.loss_reason AS ENUM (
    'sold_out',
    'buyer_limit_reached',
    'not_eligible',
    'ended',
    'withdrawn'
);
CREATE TYPE public.order_status AS ENUM (
    'unpaid',
    'paid',
    'shipped',
    'received',
    'completed',
    'expired',
    'cancelled',
    'refunded'
);
CREATE TYPE public.payment_method AS ENUM (
    'stripe',
    'external',
    'demo'
);
CREATE TYPE public.purchase_status AS ENUM (
    'queued',
    'waiting',
    'won',
    'lost'
);
CREATE TYPE public.refund_status AS ENUM (
    'pending',
    'succeeded',
    'failed',
    'manual'
);
CREATE TYPE public.sale_mode AS ENUM (
    'first_come',
    'draw'
);
CREATE TYPE public.scope AS ENUM (
    'catalog',
    'sales',
    'orders',
    'accounts',
    'buyer_sessions',
    'tokens',
    'metrics'
);
CREATE FUNCTION public.actor_name(actor text) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    select case split_part(actor, ':', 1)
        when 'account' then (select nickname from accounts where id = split_part(actor, ':', 2)::uuid)
        when 'token' then (select name from api_tokens where id = split_part(actor, ':', 2)::uuid)
    end
$$;
CREATE FUNCTION public.lapsed_orders(sale uuid, at timestamp with time zone, grace_seconds double precision, most integer) RETURNS TABLE(id uuid)
    LANGUAGE sql STABLE
    AS $$
    select id from orders
    where sale_id = sale and status = 'unpaid' and pay_by <= at and (
        pay_by <= at - make_interval(secs => grace_seconds)
        or not exists (select from checkouts where order_id = orders.id and open offset 0))
    order by pay_by limit most
$$;
CREATE FUNCTION public.ledger_epoch() RETURNS text
    LANGUAGE sql STABLE
    AS $$
    select extract(epoch from pg_postmaster_start_time())::text || '/' || to_regclass('sales')::oid::text
$$;
CREATE FUNCTION public.local_time(instant timestamp with time zone, zone text) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    select to_char(instant at time zone zone, 'YYYY-MM-DD HH24:MI') || ' (' || zone || ')'
$$;
CREATE FUNCTION public.rested_orders(resting public.order_status, days integer, most integer) RETURNS TABLE(id uuid, sale_id uuid)
    LANGUAGE sql STABLE
    AS $$
    select id, sale_id from orders
    where status in ('shipped', 'received') and status = resting and status_at <= now() - make_interval(days => days)
    order by status_at limit most
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.accounts (
    id uuid NOT NULL,
    login text COLLATE pg_catalog."C",
    external_id text COLLATE pg_catalog."C",
    password_hash text,
    nickname text NOT NULL,
    language public.language DEFAULT 'en'::public.language NOT NULL,
    level integer DEFAULT 0 NOT NULL,
    verified boolean DEFAULT false NOT NULL,
    admin boolean DEFAULT false NOT NULL,
    blocked boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_sign_in_at timestamp with time zone,
    sign_in_count bigint DEFAULT 0 NOT NULL,
    deleted_at timestamp with time zone,
    CONSTRAINT external_accounts_are_buyers CHECK (((external_id IS NULL) OR (NOT admin)))
);
CREATE TABLE public.api_tokens (
    id uuid NOT NULL,
    token_hash bytea NOT NULL,
    name text NOT NULL,
    scopes public.scope[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE public.charges (
    id uuid NOT NULL,
    order_id uuid NOT NULL,
    method public.payment_method NOT NULL,
    reference text NOT NULL,
    amount bigint NOT NULL,
    currency text NOT NULL,
    pays boolean NOT NULL,
    refund_status public.refund_status,
    refund_round integer DEFAULT 1 NOT NULL,
    refund_error text,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT charge_pays_or_is_refunded CHECK ((pays OR (refund_status IS NOT NULL)))
);
CREATE TABLE public.checkouts (
    id uuid NOT NULL,
    order_id uuid NOT NULL,
    session text NOT NULL,
    url text NOT NULL,
    return_url text NOT NULL,
    open boolean DEFAULT true NOT NULL,
    settled boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.codes (
    id uuid NOT NULL,
    login text NOT NULL,
    language public.language NOT NULL,
    digits text NOT NULL,
    wrong_tries integer DEFAULT 0 NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.deliveries (
    order_id uuid NOT NULL,
    address jsonb,
    carrier text,
    tracking_number text,
    address_words text[] DEFAULT '{}'::text[] NOT NULL,
    tracking_words text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE public.demo_products (
    sample text NOT NULL,
    product_id uuid NOT NULL
);
CREATE TABLE public.idempotency_records (
    id bytea NOT NULL,
    actor text NOT NULL,
    record bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.invalidations (
    id bigint NOT NULL,
    cache text NOT NULL,
    key text NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);
ALTER TABLE public.invalidations ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.invalidations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.links (
    token_hash bytea NOT NULL,
    account_id uuid NOT NULL,
    purpose public.link_purpose NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.order_counts (
    sale_id uuid NOT NULL,
    second timestamp with time zone NOT NULL,
    orders integer NOT NULL
);
CREATE TABLE public.order_history (
    id bigint NOT NULL,
    order_id uuid NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text
);
ALTER TABLE public.order_history ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.order_history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders (
    id uuid NOT NULL,
    sale_id uuid NOT NULL,
    purchase_id uuid NOT NULL,
    buyer_id uuid NOT NULL,
    variant_id uuid NOT NULL,
    product_name text NOT NULL,
    variant_name text NOT NULL,
    sku text,
    quantity integer NOT NULL,
    unit_price bigint NOT NULL,
    shipping_fee bigint NOT NULL,
    currency text NOT NULL,
    requires_shipping boolean NOT NULL,
    channel public.channel NOT NULL,
    status public.order_status NOT NULL,
    holds boolean DEFAULT true NOT NULL,
    pay_by timestamp with time zone NOT NULL,
    created_at timestamp with time zone NOT NULL,
    status_at timestamp with time zone NOT NULL
);
CREATE TABLE public.outbox (
    id uuid NOT NULL,
    topic text NOT NULL,
    payload jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text,
    failed_at timestamp with time zone
);
CREATE TABLE public.pictures (
    name text NOT NULL,
    content bytea NOT NULL,
    avatar_of uuid,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY public.pictures ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.products (
    id uuid NOT NULL,
    name text NOT NULL,
    title text,
    description text,
    brand text,
    image_url text,
    list_price bigint NOT NULL,
    currency text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT products_list_price_check CHECK ((list_price >= 0))
);
CREATE TABLE public.purchases (
    id uuid NOT NULL,
    sale_id uuid NOT NULL,
    buyer_id uuid NOT NULL,
    variant_id uuid NOT NULL,
    quantity integer NOT NULL,
    unit_price bigint NOT NULL,
    channel public.channel NOT NULL,
    status public.purchase_status NOT NULL,
    reason public.loss_reason,
    order_id uuid,
    holds boolean NOT NULL,
    lapsed boolean DEFAULT false NOT NULL,
    ticket bytea,
    admitted_at timestamp with time zone NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT purchases_quantity_check CHECK ((quantity >= 1))
);
CREATE TABLE public.remembered_addresses (
    buyer_id uuid NOT NULL,
    address jsonb NOT NULL
);
CREATE TABLE public.reminders (
    account_id uuid NOT NULL,
    sale_id uuid NOT NULL,
    wanted boolean NOT NULL,
    sent boolean DEFAULT false NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sale_history (
    id bigint NOT NULL,
    sale_id uuid NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    changes jsonb NOT NULL
);
ALTER TABLE public.sale_history ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.sale_history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sales (
    id uuid NOT NULL,
    product_id uuid NOT NULL,
    price bigint NOT NULL,
    currency text NOT NULL,
    shipping_fee bigint NOT NULL,
    requires_shipping boolean NOT NULL,
    starts_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    published boolean NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    per_buyer_limit integer NOT NULL,
    widest_limit integer NOT NULL,
    payment_window_seconds integer NOT NULL,
    offer_window_seconds integer NOT NULL,
    challenge_policy public.challenge_policy NOT NULL,
    min_level integer NOT NULL,
    require_verified boolean NOT NULL,
    checkout_url text,
    mode public.sale_mode NOT NULL,
    waiting_list boolean NOT NULL,
    draw_at timestamp with time zone,
    draw_seed text NOT NULL,
    drawn_at timestamp with time zone,
    line_due boolean DEFAULT false NOT NULL,
    line_closed boolean DEFAULT false NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revenue bigint DEFAULT 0 NOT NULL,
    CONSTRAINT sale_ends_after_start CHECK ((ends_at >= starts_at)),
    CONSTRAINT sales_per_buyer_limit_check CHECK ((per_buyer_limit >= 1)),
    CONSTRAINT sales_price_check CHECK ((price >= 0)),
    CONSTRAINT sales_shipping_fee_check CHECK ((shipping_fee >= 0))
);
CREATE TABLE public.sessions (
    token_hash bytea NOT NULL,
    account_id uuid NOT NULL,
    channel public.channel NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.shop (
    only_row boolean DEFAULT true NOT NULL,
    id uuid NOT NULL,
    signing_key bytea NOT NULL,
    CONSTRAINT shop_only_row_check CHECK (only_row)
);
CREATE TABLE public.showcase (
    only_row boolean DEFAULT true NOT NULL,
    banners jsonb DEFAULT '[]'::jsonb NOT NULL,
    brands jsonb DEFAULT '[]'::jsonb NOT NULL,
    featured uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    CONSTRAINT showcase_only_row_check CHECK (only_row)
);
CREATE TABLE public.variants (
    id uuid NOT NULL,
    sale_id uuid NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    sku text,
    total_stock integer NOT NULL,
    free integer NOT NULL,
    unpaid integer DEFAULT 0 NOT NULL,
    waiters integer DEFAULT 0 NOT NULL,
    CONSTRAINT never_oversold CHECK (((free >= 0) AND (unpaid >= 0) AND ((free + unpaid) <= total_stock)))
);
INSERT INTO public._sqlx_migrations VALUES
	(1, 'foundation', '2027-01-04 12:48:16.031552+00', true, '\xba9e8c356d0e5c25c532fd6d96acbf6bdcb747ce040a877428dc1b9bf713f19a3596db6613110521ffd57a7de516b204', 14183561),
	(2, 'accounts', '2027-01-04 12:48:16.046293+00', true, '\x21841dee03ed08f4add7f0fb5dce59f5e5f05c706cb7314d4d2cd956dfd963845f3728ac9738426ad195074c7f776f3e', 21578389),
	(3, 'catalog', '2027-01-04 12:48:16.068252+00', true, '\x2bcdb87064ccff5b881539d4e828a64414f46c0f5076ce813a36ea82e0c646461de2b4d9a918b7e78560871daffa4d1b', 10610710),
	(4, 'sales', '2027-01-04 12:48:16.079213+00', true, '\x1e87b3400e2664c00afcc5d607b74fe07e0c0372284b584bb939a17f1abb5957019587545169d834523915220b919c09', 12686458),
	(5, 'orders', '2027-01-04 12:48:16.094141+00', true, '\xfb3f5ab10f606804371da5830f4d18ab70c6f6aaeb3262ddc6bdeba3e416304721d47851d38d429e9440c31f6ccb48d6', 20544864),
	(6, 'deliveries', '2027-01-04 12:48:16.116856+00', true, '\xab5704f5d4998299cb8f0a155d12cef1c060966327bb5c68107c40e45ddca8855c6b263c3556a44c3c0d21a634fbbdde', 7092903),
	(7, 'payments', '2027-01-04 12:48:16.124469+00', true, '\x37e9304a2a7665090b4393a6f1b3960bcd9e1f5394a16cb2c66d05e9095360c8897096f7613d39d7ba3dc3d5c3f4c629', 17579550),
	(8, 'messages', '2027-01-04 12:48:16.142358+00', true, '\x5ff74bedcdc9695e8f6c1408ee3756eaedbd9d372214172424f51c4084c85e4b10a03f06d5ffff242485a9db54efb591', 8889326);
INSERT INTO public.accounts VALUES
	('01a2e0be-47e4-7293-9871-79c7bfb0c49f', 'mei@example.com', NULL, '$argon2id$v=19$m=19456,t=2,p=1$sisIj5K9fzvkQmYwqQeGbg$+JB12/4ABQvBBnLSkQ/zP67BkTBBxxx2F304iHh0FLw', 'mei', 'en', 0, true, false, false, '2027-01-04 12:48:16.356083+00', '2027-01-04 12:48:16.430531+00', 1, NULL),
	('01a2e0be-48f8-701e-8ebc-f2f681399355', '+8613800138000', NULL, '$argon2id$v=19$m=19456,t=2,p=1$TtKsppRegglABo7V7fbnsA$7i5s22E6vbZ+M+LmmlTeTH2agKHrY1D0Oy40CjgmntU', 'wei', 'zh-CN', 0, true, false, false, '2027-01-04 12:48:16.632858+00', '2027-01-04 12:48:16.679946+00', 1, NULL),
	('01a2e0be-4958-70ca-b3a6-c4e6d9a0dc22', 'blocked@example.com', NULL, '$argon2id$v=19$m=19456,t=2,p=1$vYFNIYmhDQ6azG6+1hUTag$8CjJzPafUy9ilpoecDh96IRNTFCMKKAzX+WcypwHbIw', 'blocked', 'en', 0, true, false, true, '2027-01-04 12:48:16.728338+00', '2027-01-04 12:48:16.798057+00', 1, NULL),
	('01a2e0be-49b7-7641-b6b6-1278fa254139', NULL, NULL, NULL, '', 'en', 2, true, false, false, '2027-01-04 12:48:16.823417+00', NULL, 1, '2027-01-04 12:48:16.837739+00'),
	('01a2e0be-4abb-7059-a91a-3757c6d626dd', NULL, 'unpaid', NULL, 'unpaid', 'en', 2, true, false, false, '2027-01-04 12:48:17.083324+00', '2027-01-04 12:48:17.083324+00', 1, NULL),
	('01a2e0be-4afe-757b-bf12-e1f55fd623f4', NULL, 'abandoned', NULL, 'abandoned', 'en', 2, true, false, false, '2027-01-04 12:48:17.150244+00', '2027-01-04 12:48:17.150244+00', 1, NULL),
	('01a2e0be-4b28-77b7-9dfb-471ff86193b9', NULL, 'paid', NULL, 'paid', 'en', 2, true, false, false, '2027-01-04 12:48:17.192595+00', '2027-01-04 12:48:17.192595+00', 1, NULL),
	('01a2e0be-4bbb-719e-b53c-81d096f066af', NULL, 'refunding', NULL, 'refunding', 'en', 2, true, false, false, '2027-01-04 12:48:17.339457+00', '2027-01-04 12:48:17.339457+00', 1, NULL),
	('01a2e0be-4c9b-70fc-aff2-c5b39e394605', NULL, 'completed', NULL, 'completed', 'en', 2, true, false, false, '2027-01-04 12:48:17.563227+00', '2027-01-04 12:48:17.563227+00', 1, NULL),
	('01a2e0be-4ce9-70fd-833b-f6252e601c33', NULL, 'refunded', NULL, 'refunded', 'en', 2, true, false, false, '2027-01-04 12:48:17.641432+00', '2027-01-04 12:48:17.641432+00', 1, NULL),
	('01a2e0be-4d1f-706e-b892-ed72109446ff', NULL, 'cancelled', NULL, 'cancelled', 'en', 2, true, false, false, '2027-01-04 12:48:17.69554+00', '2027-01-04 12:48:17.69554+00', 1, NULL),
	('01a2e0be-4d3e-7152-81ad-bc9b41e11e83', NULL, 'expired', NULL, 'expired', 'en', 2, true, false, false, '2027-01-04 12:48:17.726625+00', '2027-01-04 12:48:17.726625+00', 1, NULL),
	('01a2e0be-4d53-73f3-9efa-c58ce2bbc746', NULL, 'holder', NULL, 'holder', 'en', 2, true, false, false, '2027-01-04 12:48:17.747713+00', '2027-01-04 12:48:17.747713+00', 1, NULL),
	('01a2e0be-4d62-74a8-8286-a8250748d492', NULL, 'waiter1', NULL, 'waiter1', 'en', 2, true, false, false, '2027-01-04 12:48:17.76196+00', '2027-01-04 12:48:17.76196+00', 1, NULL),
	('01a2e0be-4d6e-7789-9557-e0de0518a665', NULL, 'waiter2', NULL, 'waiter2', 'en', 2, true, false, false, '2027-01-04 12:48:17.774196+00', '2027-01-04 12:48:17.774196+00', 1, NULL),
	('01a2e0be-4d7f-7656-99f4-2af62af7d825', NULL, 'waiter3', NULL, 'waiter3', 'en', 2, true, false, false, '2027-01-04 12:48:17.790044+00', '2027-01-04 12:48:17.790044+00', 1, NULL),
	('01a2e0be-4d9f-737b-86fb-2fae2d6d2641', NULL, 'entrant1', NULL, 'entrant1', 'en', 2, true, false, false, '2027-01-04 12:48:17.823614+00', '2027-01-04 12:48:17.823614+00', 1, NULL),
	('01a2e0be-4dbc-7013-961d-21492a3f40f4', NULL, 'entrant2', NULL, 'entrant2', 'en', 2, true, false, false, '2027-01-04 12:48:17.85241+00', '2027-01-04 12:48:17.85241+00', 1, NULL),
	('01a2e0be-4dcd-73d8-8573-24f55ce2e272', NULL, 'entrant3', NULL, 'entrant3', 'en', 2, true, false, false, '2027-01-04 12:48:17.869164+00', '2027-01-04 12:48:17.869164+00', 1, NULL),
	('01a2e0be-4de0-74ee-aaeb-7e98d26a0b43', NULL, 'entrant4', NULL, 'entrant4', 'en', 2, true, false, false, '2027-01-04 12:48:17.888485+00', '2027-01-04 12:48:17.888485+00', 1, NULL),
	('01a2e0be-608c-7425-b706-011623860a7f', NULL, 'rusher1', NULL, 'rusher1', 'en', 2, true, false, false, '2027-01-04 12:48:22.66767+00', '2027-01-04 12:48:22.66767+00', 1, NULL),
	('01a2e0be-60a0-72a4-a1dd-b0dc794e70f4', NULL, 'rusher2', NULL, 'rusher2', 'en', 2, true, false, false, '2027-01-04 12:48:22.688686+00', '2027-01-04 12:48:22.688686+00', 1, NULL),
	('01a2e0be-60b4-770f-a635-04dd50bd82f7', NULL, 'entrant5', NULL, 'entrant5', 'en', 2, true, false, false, '2027-01-04 12:48:22.708202+00', '2027-01-04 12:48:22.708202+00', 1, NULL);
INSERT INTO public.api_tokens VALUES
	('01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', '\x1f217b8fd39e1e7e989624900d46a83f25484b40a09d32c3198f41001744868e', 'command line', '{catalog,sales,orders,accounts,buyer_sessions,tokens,metrics}', '2027-01-04 12:48:16.307535+00', NULL),
	('01a2e0be-49cf-7374-934e-bcd3a7b7642c', '\xfeb3a3c85bb6b05750f3b07730a5114a929109cf0868bc1c29c83268de1c3c2d', 'warehouse', '{orders}', '2027-01-04 12:48:16.847616+00', NULL),
	('01a2e0be-49d3-7286-8c63-5d8b635adee5', '\x0b0165d2cb8bed2590d4a5493726735ade371b6b7314d88a483d760229f6920b', 'revoked', '{orders}', '2027-01-04 12:48:16.854738+00', '2027-01-04 12:48:16.856515+00');
INSERT INTO public.charges VALUES
	('01a2e0be-4ba4-721d-be37-7276f819d5f2', '01a2e0be-4b46-71b8-a21c-3e43b2d96f88', 'stripe', 'pi_cs_test_0', 5400, 'USD', true, NULL, 1, NULL, '2027-01-04 12:48:17.311+00'),
	('01a2e0be-4c4b-719b-8a93-c3e8308622d4', '01a2e0be-4c30-7060-95b3-3aff4e5d4ff3', 'external', 'bank shipped', 5400, 'USD', true, NULL, 1, NULL, '2027-01-04 12:48:17.476+00'),
	('01a2e0be-4c81-71e9-8bc9-6f1c0adefb2d', '01a2e0be-4c59-7762-a56e-274f49e73445', 'external', 'bank received', 5400, 'USD', true, NULL, 1, NULL, '2027-01-04 12:48:17.525+00'),
	('01a2e0be-4cca-7707-9d3e-2a3098277cd7', '01a2e0be-4cac-75e4-9a91-1e0975d9a72f', 'external', 'bank completed', 5400, 'USD', true, NULL, 1, NULL, '2027-01-04 12:48:17.601+00'),
	('01a2e0be-4d0e-7761-b3db-a25ebc238c2e', '01a2e0be-4cf3-77f3-8ccd-27c8a6f72581', 'external', 'bank refunded', 5400, 'USD', true, 'manual', 1, NULL, '2027-01-04 12:48:17.674+00'),
	('01a2e0be-4c16-7512-a4e4-7aca2bc7bf51', '01a2e0be-4bd3-729c-a1d3-e2de782712c8', 'stripe', 'pi_cs_test_1', 5400, 'USD', true, 'pending', 1, NULL, '2027-01-04 12:48:17.422+00');
INSERT INTO public.checkouts VALUES
	('01a2e0be-4b83-7686-80a4-b2d1b70ed4bb', '01a2e0be-4b46-71b8-a21c-3e43b2d96f88', 'cs_test_0', 'https://checkout.example/c/pay/cs_test_0', 'https://shop.example/orders/01a2e0be-4b46-71b8-a21c-3e43b2d96f88', false, true, '2027-01-04 12:48:17.2809+00', '2027-01-04 14:48:17.218+00'),
	('01a2e0be-4bf4-7004-87b1-1cb70bec1ad1', '01a2e0be-4bd3-729c-a1d3-e2de782712c8', 'cs_test_1', 'https://checkout.example/c/pay/cs_test_1', 'https://shop.example/orders/01a2e0be-4bd3-729c-a1d3-e2de782712c8', false, true, '2027-01-04 12:48:17.395745+00', '2027-01-04 14:48:17.362+00'),
	('01a2e0be-6040-7627-93f8-f3a331ae73a2', '01a2e0be-4ad8-71f6-9284-109f2e49ce93', 'cs_test_2', 'https://checkout.example/c/pay/cs_test_2', 'https://shop.example/orders/01a2e0be-4ad8-71f6-9284-109f2e49ce93', true, false, '2027-01-04 12:48:22.588174+00', '2027-01-04 14:48:17.108+00'),
	('01a2e0be-605f-70b4-a279-e8645afded43', '01a2e0be-4b10-7330-9339-632547f351df', 'cs_test_3', 'https://checkout.example/c/pay/cs_test_3', 'https://shop.example/orders/01a2e0be-4b10-7330-9339-632547f351df', true, false, '2027-01-04 12:48:22.62373+00', '2027-01-04 14:48:17.167+00');
INSERT INTO public.codes VALUES
	('e0582177-884d-4906-ace3-2934f0406fb6', 'new@example.com', 'en', '631446', 0, '2027-01-04 12:58:22.664+00');
INSERT INTO public.deliveries VALUES
	('01a2e0be-4ad8-71f6-9284-109f2e49ce93', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', NULL, NULL, '{张,伟,8613800138000,13800138000,8000}', '{}'),
	('01a2e0be-4b10-7330-9339-632547f351df', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', NULL, NULL, '{张,伟,8613800138000,13800138000,8000}', '{}'),
	('01a2e0be-4b46-71b8-a21c-3e43b2d96f88', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', NULL, NULL, '{张,伟,8613800138000,13800138000,8000}', '{}'),
	('01a2e0be-4bd3-729c-a1d3-e2de782712c8', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', NULL, NULL, '{张,伟,8613800138000,13800138000,8000}', '{}'),
	('01a2e0be-4c59-7762-a56e-274f49e73445', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', 'SF Express', 'SF-received', '{张,伟,8613800138000,13800138000,8000}', '{sfreceived}'),
	('01a2e0be-4cac-75e4-9a91-1e0975d9a72f', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', 'SF Express', 'SF-completed', '{张,伟,8613800138000,13800138000,8000}', '{sfcompleted}'),
	('01a2e0be-4cf3-77f3-8ccd-27c8a6f72581', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', NULL, NULL, '{张,伟,8613800138000,13800138000,8000}', '{}'),
	('01a2e0be-4d5a-77b6-8814-f545ccd01de9', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', NULL, NULL, '{张,伟,8613800138000,13800138000,8000}', '{}'),
	('01a2e0be-4c30-7060-95b3-3aff4e5d4ff3', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}', 'SF Express', 'SF-shipped', '{张,伟,8613800138000,13800138000,8000}', '{sfshipped}');
INSERT INTO public.idempotency_records VALUES
	('\x0af243bf312db5f80a9679358717740c', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', '\xd8a64d0d27c4517cf868b69d341a842874602046d15d4043f165d205ab7e43e9a1f84ad38649b9c3de7379f4eaf1e43246f1a984d583c9364ab33156aa1a7b3e23202db9242ed9fed432d3aac197abebb196f4f3bdfe8690278be2c389264c276a1e73776a355e82f4d5711c94d08f92eb7a61e78f232791b90929d5ecf46a7aaed8cfc42c00e873020a09acf648dafc927d50fb4c512ba57ef04d3196eb2c0bb92da158a5fcfdbb092d46a553e64ea7104a5884c07d298f4b19d8e213a9a8c58ed15e44fb8c31bcdb70c850639a02c1d9bbb8df913447a61dd5d65a83c3cdf8ce364541e6185fbda742854ad0461a3fd46d4f38f6f099aaab5340ed1c9aa1bb28aef69a0f3a983dc6b6ae4e0f88d07cc2420d5fa726bb0e1f6908e542a5df5b6329ca6420ff901d5c2ce00804ce8efd5e6ffdd0d20949714892d15137084215fed1b2ca4294da4acffd4284d3116ded5ae7cbb6ee1a0eeec7049417ece7599d3afd1bf4e6daf2d2231bec9a39ae038eed64e3b189', '2027-01-05 12:48:16.869332+00');
INSERT INTO public.order_counts VALUES
	('01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '2027-01-04 12:48:17+00', 9),
	('01a2e0be-4a0b-71a5-9b34-243a832990f5', '2027-01-04 12:48:17+00', 1),
	('01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', '2027-01-04 12:48:17+00', 1);
INSERT INTO public.order_history OVERRIDING SYSTEM VALUE VALUES
	(1, '01a2e0be-4ad8-71f6-9284-109f2e49ce93', '2027-01-04 12:48:17.136239+00', 'account:01a2e0be-4abb-7059-a91a-3757c6d626dd', 'address_set', NULL),
	(2, '01a2e0be-4b10-7330-9339-632547f351df', '2027-01-04 12:48:17.185058+00', 'account:01a2e0be-4afe-757b-bf12-e1f55fd623f4', 'address_set', NULL),
	(3, '01a2e0be-4b46-71b8-a21c-3e43b2d96f88', '2027-01-04 12:48:17.238777+00', 'account:01a2e0be-4b28-77b7-9dfb-471ff86193b9', 'address_set', NULL),
	(4, '01a2e0be-4b46-71b8-a21c-3e43b2d96f88', '2027-01-04 12:48:17.311+00', 'stripe', 'paid', 'pi_cs_test_0'),
	(5, '01a2e0be-4bd3-729c-a1d3-e2de782712c8', '2027-01-04 12:48:17.375887+00', 'account:01a2e0be-4bbb-719e-b53c-81d096f066af', 'address_set', NULL),
	(6, '01a2e0be-4bd3-729c-a1d3-e2de782712c8', '2027-01-04 12:48:17.422+00', 'stripe', 'paid', 'pi_cs_test_1'),
	(7, '01a2e0be-4c30-7060-95b3-3aff4e5d4ff3', '2027-01-04 12:48:17.462938+00', 'account:01a2e0be-47e4-7293-9871-79c7bfb0c49f', 'address_set', NULL),
	(8, '01a2e0be-4c30-7060-95b3-3aff4e5d4ff3', '2027-01-04 12:48:17.476+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'paid', 'bank shipped'),
	(9, '01a2e0be-4c59-7762-a56e-274f49e73445', '2027-01-04 12:48:17.507835+00', 'account:01a2e0be-48f8-701e-8ebc-f2f681399355', 'address_set', NULL),
	(10, '01a2e0be-4c59-7762-a56e-274f49e73445', '2027-01-04 12:48:17.525+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'paid', 'bank received'),
	(11, '01a2e0be-4c59-7762-a56e-274f49e73445', '2027-01-04 12:48:17.552+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'shipped', NULL),
	(12, '01a2e0be-4cac-75e4-9a91-1e0975d9a72f', '2027-01-04 12:48:17.592433+00', 'account:01a2e0be-4c9b-70fc-aff2-c5b39e394605', 'address_set', NULL),
	(13, '01a2e0be-4cac-75e4-9a91-1e0975d9a72f', '2027-01-04 12:48:17.601+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'paid', 'bank completed'),
	(14, '01a2e0be-4cac-75e4-9a91-1e0975d9a72f', '2027-01-04 12:48:17.62+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'shipped', NULL),
	(15, '01a2e0be-4cac-75e4-9a91-1e0975d9a72f', '2027-01-04 12:48:17.633+00', 'account:01a2e0be-4c9b-70fc-aff2-c5b39e394605', 'received', NULL),
	(16, '01a2e0be-4cf3-77f3-8ccd-27c8a6f72581', '2027-01-04 12:48:17.663835+00', 'account:01a2e0be-4ce9-70fd-833b-f6252e601c33', 'address_set', NULL),
	(17, '01a2e0be-4cf3-77f3-8ccd-27c8a6f72581', '2027-01-04 12:48:17.674+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'paid', 'bank refunded'),
	(18, '01a2e0be-4cf3-77f3-8ccd-27c8a6f72581', '2027-01-04 12:48:17.686+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'refunded', 'restocked'),
	(19, '01a2e0be-4d2b-74fa-9afc-76fda402c66d', '2027-01-04 12:48:17.719+00', 'account:01a2e0be-4d1f-706e-b892-ed72109446ff', 'cancelled', NULL),
	(20, '01a2e0be-4d5a-77b6-8814-f545ccd01de9', '2027-01-04 12:48:17.759318+00', 'account:01a2e0be-4d53-73f3-9efa-c58ce2bbc746', 'address_set', NULL),
	(21, '01a2e0be-4d4c-7497-a9c7-ef409a62331c', '2027-01-04 12:48:18.871+00', 'system', 'expired', NULL),
	(22, '01a2e0be-4cac-75e4-9a91-1e0975d9a72f', '2027-01-04 12:48:21.275+00', 'system', 'completed', NULL),
	(23, '01a2e0be-4c30-7060-95b3-3aff4e5d4ff3', '2027-01-04 12:48:22.45+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'shipped', NULL),
	(24, '01a2e0be-4c59-7762-a56e-274f49e73445', '2027-01-04 12:48:22.514+00', 'account:01a2e0be-48f8-701e-8ebc-f2f681399355', 'received', NULL),
	(25, '01a2e0be-4bd3-729c-a1d3-e2de782712c8', '2027-01-04 12:48:22.544+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'refunded', NULL),
	(26, '01a2e0be-4b10-7330-9339-632547f351df', '2027-01-04 12:48:22.636+00', 'account:01a2e0be-4afe-757b-bf12-e1f55fd623f4', 'cancelled', NULL);
INSERT INTO public.orders VALUES
	('01a2e0be-4ad8-71f6-9284-109f2e49ce93', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4aca-70ba-af7b-0a7eb3dd23a0', '01a2e0be-4abb-7059-a91a-3757c6d626dd', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'api', 'unpaid', true, '2027-01-04 14:48:17.108+00', '2027-01-04 12:48:17.108+00', '2027-01-04 12:48:17.108+00'),
	('01a2e0be-4b46-71b8-a21c-3e43b2d96f88', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4b34-7095-a807-2d56a710ca1b', '01a2e0be-4b28-77b7-9dfb-471ff86193b9', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'api', 'paid', true, '2027-01-04 14:48:17.218+00', '2027-01-04 12:48:17.218+00', '2027-01-04 12:48:17.311+00'),
	('01a2e0be-4cf3-77f3-8ccd-27c8a6f72581', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4cee-7525-8411-7d9dd2156db3', '01a2e0be-4ce9-70fd-833b-f6252e601c33', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'api', 'refunded', false, '2027-01-04 14:48:17.65+00', '2027-01-04 12:48:17.65+00', '2027-01-04 12:48:17.686+00'),
	('01a2e0be-4d2b-74fa-9afc-76fda402c66d', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4d27-7302-b5d7-a4ceb41978f8', '01a2e0be-4d1f-706e-b892-ed72109446ff', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'api', 'cancelled', false, '2027-01-04 14:48:17.706+00', '2027-01-04 12:48:17.706+00', '2027-01-04 12:48:17.719+00'),
	('01a2e0be-4d5a-77b6-8814-f545ccd01de9', '01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', '01a2e0be-4d57-7412-9324-efd8c5005b4b', '01a2e0be-4d53-73f3-9efa-c58ce2bbc746', '196fda52-3ad8-4c07-8dde-cf5d60f96725', 'Trail shoe 越野鞋', '', NULL, 1, 4900, 0, 'USD', true, 'api', 'unpaid', true, '2027-01-04 14:48:17.753+00', '2027-01-04 12:48:17.753+00', '2027-01-04 12:48:17.753+00'),
	('01a2e0be-4d4c-7497-a9c7-ef409a62331c', '01a2e0be-4a0b-71a5-9b34-243a832990f5', '01a2e0be-4d44-7166-a164-62817120582b', '01a2e0be-4d3e-7152-81ad-bc9b41e11e83', 'da436c93-f458-4beb-b93d-4137f2285d42', 'Trail shoe 越野鞋', '', NULL, 1, 4900, 0, 'USD', true, 'api', 'expired', false, '2027-01-04 12:48:18.736+00', '2027-01-04 12:48:17.736+00', '2027-01-04 12:48:18.871+00'),
	('01a2e0be-4cac-75e4-9a91-1e0975d9a72f', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4ca8-7359-8602-9f7ad4c991fc', '01a2e0be-4c9b-70fc-aff2-c5b39e394605', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'api', 'completed', true, '2027-01-04 14:48:17.579+00', '2027-01-04 12:48:17.579+00', '2027-01-04 12:48:21.275+00'),
	('01a2e0be-4c30-7060-95b3-3aff4e5d4ff3', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4c2a-7365-b3c5-4e587a1386e8', '01a2e0be-47e4-7293-9871-79c7bfb0c49f', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'ios', 'shipped', true, '2027-01-04 14:48:17.455+00', '2027-01-04 12:48:17.455+00', '2027-01-04 12:48:22.45+00'),
	('01a2e0be-4c59-7762-a56e-274f49e73445', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4c56-72aa-b6ae-d8a932b8cbca', '01a2e0be-48f8-701e-8ebc-f2f681399355', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'ios', 'received', true, '2027-01-04 14:48:17.496+00', '2027-01-04 12:48:17.496+00', '2027-01-04 12:48:22.514+00'),
	('01a2e0be-4bd3-729c-a1d3-e2de782712c8', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4bc9-7719-b088-b882b46273cd', '01a2e0be-4bbb-719e-b53c-81d096f066af', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'api', 'refunded', true, '2027-01-04 14:48:17.362+00', '2027-01-04 12:48:17.362+00', '2027-01-04 12:48:22.544+00'),
	('01a2e0be-4b10-7330-9339-632547f351df', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4b0b-7782-9f89-24a5d99c5261', '01a2e0be-4afe-757b-bf12-e1f55fd623f4', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 'Trail shoe 越野鞋', '42', 'TS-42', 1, 4900, 500, 'USD', true, 'api', 'cancelled', false, '2027-01-04 14:48:17.167+00', '2027-01-04 12:48:17.167+00', '2027-01-04 12:48:22.636+00');
INSERT INTO public.outbox VALUES
	('01a2e0be-4b88-70cf-b9ea-632631f9f21f', 'stripe_poll', '"01a2e0be-4b83-7686-80a4-b2d1b70ed4bb"', '2027-01-04 12:48:17.2809+00', '2027-01-04 12:48:22.261+00', 0, NULL, NULL),
	('01a2e0be-4b8a-7557-83f7-548b54fcc6c9', 'stripe_close', '{"order_id": "01a2e0be-4b46-71b8-a21c-3e43b2d96f88"}', '2027-01-04 12:48:17.2809+00', '2027-01-04 14:48:17.218+00', 0, NULL, NULL),
	('01a2e0be-4bf5-71a8-9e41-230b4c848b9c', 'stripe_poll', '"01a2e0be-4bf4-7004-87b1-1cb70bec1ad1"', '2027-01-04 12:48:17.395745+00', '2027-01-04 12:48:22.392+00', 0, NULL, NULL),
	('01a2e0be-4bf6-7264-8d75-f0faf63084d9', 'stripe_close', '{"order_id": "01a2e0be-4bd3-729c-a1d3-e2de782712c8"}', '2027-01-04 12:48:17.395745+00', '2027-01-04 14:48:17.362+00', 0, NULL, NULL),
	('01a2e0be-5ef6-70ab-9bf5-816286c882b5', 'reminder_message', '["01a2e0be-48f8-701e-8ebc-f2f681399355", "01a2e0be-4a79-7327-8240-3ada71d2e61d"]', '2027-01-04 12:48:22.260955+00', '2027-01-04 12:48:23.332578+00', 1, 'the receiver answered 500 Internal Server Error', NULL),
	('01a2e0be-5fc5-77fb-9846-3bee215dac19', 'webhook', '{"at": "2027-01-04T12:48:22.450Z", "status": "shipped", "order_id": "01a2e0be-4c30-7060-95b3-3aff4e5d4ff3"}', '2027-01-04 12:48:22.446088+00', '2027-01-04 12:48:22.446088+00', 0, NULL, NULL),
	('01a2e0be-5fc6-7363-9eb5-95743c2660a4', 'order_message', '{"at": "2027-01-04T12:48:22.450Z", "status": "shipped", "order_id": "01a2e0be-4c30-7060-95b3-3aff4e5d4ff3"}', '2027-01-04 12:48:22.446088+00', '2027-01-04 12:48:22.446088+00', 0, NULL, NULL),
	('01a2e0be-5ff7-770e-b782-15fed3a32b4b', 'webhook', '{"at": "2027-01-04T12:48:22.514Z", "status": "received", "order_id": "01a2e0be-4c59-7762-a56e-274f49e73445"}', '2027-01-04 12:48:22.513878+00', '2027-01-04 12:48:22.513878+00', 0, NULL, NULL),
	('01a2e0be-6013-77d7-9466-9c4938020402', 'webhook', '{"at": "2027-01-04T12:48:22.544Z", "status": "refunded", "order_id": "01a2e0be-4bd3-729c-a1d3-e2de782712c8"}', '2027-01-04 12:48:22.544099+00', '2027-01-04 12:48:22.544099+00', 0, NULL, NULL),
	('01a2e0be-6014-710d-a712-d9ae302f376a', 'stripe_refund', '"01a2e0be-4c16-7512-a4e4-7aca2bc7bf51"', '2027-01-04 12:48:22.544099+00', '2027-01-04 12:48:22.544099+00', 0, NULL, NULL),
	('01a2e0be-6048-74e4-88cc-bc23aa6b6bbd', 'stripe_poll', '"01a2e0be-6040-7627-93f8-f3a331ae73a2"', '2027-01-04 12:48:22.588174+00', '2027-01-04 12:48:27.576+00', 0, NULL, NULL),
	('01a2e0be-604b-717d-a2be-84a189feb4b4', 'stripe_close', '{"order_id": "01a2e0be-4ad8-71f6-9284-109f2e49ce93"}', '2027-01-04 12:48:22.588174+00', '2027-01-04 14:48:17.108+00', 0, NULL, NULL),
	('01a2e0be-6060-7080-802f-2c8b921ae404', 'stripe_poll', '"01a2e0be-605f-70b4-a279-e8645afded43"', '2027-01-04 12:48:22.62373+00', '2027-01-04 12:48:27.622+00', 0, NULL, NULL),
	('01a2e0be-6060-7080-802f-2c8c9aae4366', 'stripe_close', '{"order_id": "01a2e0be-4b10-7330-9339-632547f351df"}', '2027-01-04 12:48:22.62373+00', '2027-01-04 14:48:17.167+00', 0, NULL, NULL),
	('01a2e0be-606d-75d3-b3a5-eb0adb843b53', 'webhook', '{"at": "2027-01-04T12:48:22.636Z", "status": "cancelled", "order_id": "01a2e0be-4b10-7330-9339-632547f351df"}', '2027-01-04 12:48:22.636288+00', '2027-01-04 12:48:22.636288+00', 0, NULL, NULL),
	('01a2e0be-606d-75d3-b3a5-eb0b14f36f0f', 'stripe_close', '{"at": "2027-01-04T12:48:22.636Z", "status": "cancelled", "order_id": "01a2e0be-4b10-7330-9339-632547f351df"}', '2027-01-04 12:48:22.636288+00', '2027-01-04 12:48:22.636288+00', 0, NULL, NULL),
	('01a2e0be-6089-74ad-8f71-f0887f31f28f', 'code_message', '"e0582177-884d-4906-ace3-2934f0406fb6"', '2027-01-04 12:48:22.664305+00', '2027-01-04 12:48:22.664305+00', 0, NULL, NULL);
INSERT INTO public.pictures VALUES
	('72e8ac830af3ec7ab51121ea86d853c5e2f3ed3360cfe5e4d528602449dc8c8c.jpg', '\xffd8ffe000104a46494600010200000100010000ffc00011080018001803011100021101031101ffdb0043000503040404030504040405050506070c08070707070f0b0b090c110f1212110f111113161c1713141a1511111821181a1d1d1f1f1f13172224221e241c1e1f1effdb0043010505050706070e08080e1e1411141e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1effc4001f0000010501010101010100000000000000000102030405060708090a0bffc400b5100002010303020403050504040000017d01020300041105122131410613516107227114328191a1082342b1c11552d1f02433627282090a161718191a25262728292a3435363738393a434445464748494a535455565758595a636465666768696a737475767778797a838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae1e2e3e4e5e6e7e8e9eaf1f2f3f4f5f6f7f8f9faffc4001f0100030101010101010101010000000000000102030405060708090a0bffc400b51100020102040403040705040400010277000102031104052131061241510761711322328108144291a1b1c109233352f0156272d10a162434e125f11718191a262728292a35363738393a434445464748494a535455565758595a636465666768696a737475767778797a82838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae2e3e4e5e6e7e8e9eaf2f3f4f5f6f7f8f9faffda000c03010002110311003f00f3faf943fa002800a002800a002800a002800a00ffd9', '01a2e0be-47e4-7293-9871-79c7bfb0c49f', '2027-01-04 12:48:16.814763+00'),
	('d39784f51e48e3d725768f3d44325e08a62209a95230d3176c905ca3c061d400.jpg', '\xffd8ffe000104a46494600010200000100010000ffc0001108001004b003011100021101031101ffdb0043000503040404030504040405050506070c08070707070f0b0b090c110f1212110f111113161c1713141a1511111821181a1d1d1f1f1f13172224221e241c1e1f1effdb0043010505050706070e08080e1e1411141e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1effc4001f0000010501010101010100000000000000000102030405060708090a0bffc400b5100002010303020403050504040000017d01020300041105122131410613516107227114328191a1082342b1c11552d1f02433627282090a161718191a25262728292a3435363738393a434445464748494a535455565758595a636465666768696a737475767778797a838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae1e2e3e4e5e6e7e8e9eaf1f2f3f4f5f6f7f8f9faffc4001f0100030101010101010101010000000000000102030405060708090a0bffc400b51100020102040403040705040400010277000102031104052131061241510761711322328108144291a1b1c109233352f0156272d10a162434e125f11718191a262728292a35363738393a434445464748494a535455565758595a636465666768696a737475767778797a82838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae2e3e4e5e6e7e8e9eaf2f3f4f5f6f7f8f9faffda000c03010002110311003f00e5ebc73f090a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a002800a00fffd9', NULL, '2027-01-04 12:48:16.86332+00'),
	('599614eedca1ea711d2acb3c980be4028cb66155e749ef9d1a387459d4896051.png', '\x89504e470d0a1a0a0000000d49484452000000140000000a0806000000b4557ee60000005f494441547801edc003a0245996c6f1ff77ee8dc8cca7724b63ae6ddbb66ddbb66ddbb66d698c9e964aaf9e323322eef976b76a7aa6873b6bd5af2e168bcfe63f0ec17f2c82ff5804ffb108fe6311fcc722f88f45f01f8be03f16c17f2cfe1114a200b2aaf87fc80000000049454e44ae426082', NULL, '2027-01-04 12:48:16.865945+00');
INSERT INTO public.products VALUES
	('01a2e0be-49e6-75cd-839b-461a175e7e5e', 'Trail shoe 越野鞋', 'Grip on wet rock', 'Light.
Tough.', 'Fellrun', '/api/v1/pictures/d39784f51e48e3d725768f3d44325e08a62209a95230d3176c905ca3c061d400.jpg', 12000, 'USD', '2027-01-04 12:48:16.87+00');
INSERT INTO public.purchases VALUES
	('01a2e0be-4aca-70ba-af7b-0a7eb3dd23a0', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4abb-7059-a91a-3757c6d626dd', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'api', 'won', NULL, '01a2e0be-4ad8-71f6-9284-109f2e49ce93', true, false, NULL, '2027-01-04 12:48:17.101+00', 3),
	('01a2e0be-4b34-7095-a807-2d56a710ca1b', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4b28-77b7-9dfb-471ff86193b9', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'api', 'won', NULL, '01a2e0be-4b46-71b8-a21c-3e43b2d96f88', true, false, NULL, '2027-01-04 12:48:17.208+00', 5),
	('01a2e0be-4bc9-7719-b088-b882b46273cd', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4bbb-719e-b53c-81d096f066af', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'api', 'won', NULL, '01a2e0be-4bd3-729c-a1d3-e2de782712c8', true, false, NULL, '2027-01-04 12:48:17.36+00', 7),
	('01a2e0be-4c2a-7365-b3c5-4e587a1386e8', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-47e4-7293-9871-79c7bfb0c49f', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'ios', 'won', NULL, '01a2e0be-4c30-7060-95b3-3aff4e5d4ff3', true, false, NULL, '2027-01-04 12:48:17.452+00', 9),
	('01a2e0be-4c56-72aa-b6ae-d8a932b8cbca', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-48f8-701e-8ebc-f2f681399355', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'ios', 'won', NULL, '01a2e0be-4c59-7762-a56e-274f49e73445', true, false, NULL, '2027-01-04 12:48:17.495+00', 11),
	('01a2e0be-4ca8-7359-8602-9f7ad4c991fc', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4c9b-70fc-aff2-c5b39e394605', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'api', 'won', NULL, '01a2e0be-4cac-75e4-9a91-1e0975d9a72f', true, false, NULL, '2027-01-04 12:48:17.578+00', 14),
	('01a2e0be-4cee-7525-8411-7d9dd2156db3', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4ce9-70fd-833b-f6252e601c33', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'api', 'won', NULL, '01a2e0be-4cf3-77f3-8ccd-27c8a6f72581', false, false, NULL, '2027-01-04 12:48:17.648+00', 20),
	('01a2e0be-4d27-7302-b5d7-a4ceb41978f8', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4d1f-706e-b892-ed72109446ff', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'api', 'won', NULL, '01a2e0be-4d2b-74fa-9afc-76fda402c66d', false, true, NULL, '2027-01-04 12:48:17.704+00', 22),
	('01a2e0be-4d57-7412-9324-efd8c5005b4b', '01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', '01a2e0be-4d53-73f3-9efa-c58ce2bbc746', '196fda52-3ad8-4c07-8dde-cf5d60f96725', 1, 4900, 'api', 'won', NULL, '01a2e0be-4d5a-77b6-8814-f545ccd01de9', true, false, NULL, '2027-01-04 12:48:17.752+00', 3),
	('01a2e0be-4d67-7412-826e-4a2f029097a4', '01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', '01a2e0be-4d62-74a8-8286-a8250748d492', '196fda52-3ad8-4c07-8dde-cf5d60f96725', 1, 4900, 'api', 'waiting', NULL, NULL, true, false, '\x010000000000000004000000000000000001', '2027-01-04 12:48:17.768+00', 4),
	('01a2e0be-4d72-747e-86d9-b849d5a64b49', '01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', '01a2e0be-4d6e-7789-9557-e0de0518a665', '196fda52-3ad8-4c07-8dde-cf5d60f96725', 1, 4900, 'api', 'waiting', NULL, NULL, true, false, '\x010000000000000005000000000000000001', '2027-01-04 12:48:17.779+00', 5),
	('01a2e0be-4d91-76a4-876f-fcc84018659c', '01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', '01a2e0be-4d7f-7656-99f4-2af62af7d825', '196fda52-3ad8-4c07-8dde-cf5d60f96725', 1, 4900, 'api', 'waiting', NULL, NULL, true, false, '\x010000000000000006000000000000000001', '2027-01-04 12:48:17.815+00', 6),
	('01a2e0be-4dad-7561-9bc7-e161f3ab9a47', '01a2e0be-4a4a-75db-b4a4-f85980cc0944', '01a2e0be-4d9f-737b-86fb-2fae2d6d2641', '38103f80-9c8b-49d3-a523-0b043c2b66e0', 1, 4900, 'api', 'waiting', NULL, NULL, true, false, '\x00188dfb8297e6eff515942fe9603c29d2d5', '2027-01-04 12:48:17.84+00', 3),
	('01a2e0be-4dc5-74c7-a39c-08b88be87490', '01a2e0be-4a4a-75db-b4a4-f85980cc0944', '01a2e0be-4dbc-7013-961d-21492a3f40f4', '38103f80-9c8b-49d3-a523-0b043c2b66e0', 1, 4900, 'api', 'waiting', NULL, NULL, true, false, '\x00109bf123efa97c1550b14efa91b8f3f709', '2027-01-04 12:48:17.863+00', 4),
	('01a2e0be-4dd6-74d2-8af6-99f3481c36e9', '01a2e0be-4a4a-75db-b4a4-f85980cc0944', '01a2e0be-4dcd-73d8-8573-24f55ce2e272', '38103f80-9c8b-49d3-a523-0b043c2b66e0', 1, 4900, 'api', 'waiting', NULL, NULL, true, false, '\x0028ebc705e7ef50aeab8948aed880dda1a2', '2027-01-04 12:48:17.88+00', 5),
	('01a2e0be-4dee-771e-a0d8-b558fee62160', '01a2e0be-4a4a-75db-b4a4-f85980cc0944', '01a2e0be-4de0-74ee-aaeb-7e98d26a0b43', '38103f80-9c8b-49d3-a523-0b043c2b66e0', 1, 4900, 'api', 'waiting', NULL, NULL, true, false, '\x00dfa730575080d93d14d10e7e328add8cc8', '2027-01-04 12:48:17.905+00', 6),
	('01a2e0be-4d44-7166-a164-62817120582b', '01a2e0be-4a0b-71a5-9b34-243a832990f5', '01a2e0be-4d3e-7152-81ad-bc9b41e11e83', 'da436c93-f458-4beb-b93d-4137f2285d42', 1, 4900, 'api', 'won', NULL, '01a2e0be-4d4c-7497-a9c7-ef409a62331c', false, true, NULL, '2027-01-04 12:48:17.734+00', 4),
	('01a2e0be-4b0b-7782-9f89-24a5d99c5261', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-4afe-757b-bf12-e1f55fd623f4', '24726079-3d6f-4dfc-85ca-0f26819f9e4c', 1, 4900, 'api', 'won', NULL, '01a2e0be-4b10-7330-9339-632547f351df', false, true, NULL, '2027-01-04 12:48:17.165+00', 27);
INSERT INTO public.remembered_addresses VALUES
	('01a2e0be-4abb-7059-a91a-3757c6d626dd', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}'),
	('01a2e0be-4afe-757b-bf12-e1f55fd623f4', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}'),
	('01a2e0be-4b28-77b7-9dfb-471ff86193b9', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}'),
	('01a2e0be-4bbb-719e-b53c-81d096f066af', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}'),
	('01a2e0be-47e4-7293-9871-79c7bfb0c49f', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}'),
	('01a2e0be-48f8-701e-8ebc-f2f681399355', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}'),
	('01a2e0be-4c9b-70fc-aff2-c5b39e394605', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}'),
	('01a2e0be-4ce9-70fd-833b-f6252e601c33', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}'),
	('01a2e0be-4d53-73f3-9efa-c58ce2bbc746', '{"city": "杭州", "name": "张伟", "line1": "文三路 1 号", "line2": null, "phone": "+8613800138000", "region": null, "country": "CN", "postal_code": null}');
INSERT INTO public.reminders VALUES
	('01a2e0be-48f8-701e-8ebc-f2f681399355', '01a2e0be-4a87-77a9-83db-c56b1cae81ef', true, false, '2028-01-05 12:48:17+00'),
	('01a2e0be-48f8-701e-8ebc-f2f681399355', '01a2e0be-4a79-7327-8240-3ada71d2e61d', true, true, '2027-01-05 12:48:17+00');
INSERT INTO public.sale_history OVERRIDING SYSTEM VALUE VALUES
	(1, '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '2027-01-04 12:48:16.879416+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'created', '{"price": 4900, "ends_at": "2027-01-05T12:48:16.000Z", "variants": [{"sku": "TS-41", "name": "41", "total_stock": 2}, {"sku": "TS-42", "name": "42", "total_stock": 20}], "published": true, "starts_at": "2027-01-04T12:47:16.000Z", "product_id": "01a2e0be-49e6-75cd-839b-461a175e7e5e", "shipping_fee": 500, "per_buyer_limit": 2, "challenge_policy": "never", "payment_window_seconds": 7200}'),
	(2, '01a2e0be-4a0b-71a5-9b34-243a832990f5', '2027-01-04 12:48:16.906512+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'created', '{"price": 4900, "ends_at": "2027-01-05T12:48:16.000Z", "published": true, "starts_at": "2027-01-04T12:47:16.000Z", "product_id": "01a2e0be-49e6-75cd-839b-461a175e7e5e", "total_stock": 1, "challenge_policy": "never", "payment_window_seconds": 1}'),
	(3, '01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', '2027-01-04 12:48:16.938355+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'created', '{"price": 4900, "ends_at": "2027-01-05T12:48:16.000Z", "published": true, "starts_at": "2027-01-04T12:47:16.000Z", "product_id": "01a2e0be-49e6-75cd-839b-461a175e7e5e", "total_stock": 1, "waiting_list": true, "challenge_policy": "never", "payment_window_seconds": 7200}'),
	(4, '01a2e0be-4a4a-75db-b4a4-f85980cc0944', '2027-01-04 12:48:16.969889+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'created', '{"mode": "draw", "price": 4900, "draw_at": "2027-01-04T13:48:16.000Z", "ends_at": "2027-01-05T12:48:16.000Z", "published": true, "starts_at": "2027-01-04T12:47:16.000Z", "product_id": "01a2e0be-49e6-75cd-839b-461a175e7e5e", "total_stock": 2, "challenge_policy": "never", "payment_window_seconds": 7200}'),
	(5, '01a2e0be-4a64-77a6-acbf-115b08359eae', '2027-01-04 12:48:16.994456+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'created', '{"price": 4900, "ends_at": "2027-01-05T12:48:16.000Z", "published": true, "starts_at": "2027-01-04T12:47:16.000Z", "product_id": "01a2e0be-49e6-75cd-839b-461a175e7e5e", "total_stock": 3, "challenge_policy": "never", "payment_window_seconds": 7200}'),
	(6, '01a2e0be-4a79-7327-8240-3ada71d2e61d', '2027-01-04 12:48:17.017535+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'created', '{"price": 4900, "ends_at": "2027-01-05T12:48:17.000Z", "published": true, "starts_at": "2027-01-04T13:01:37.000Z", "product_id": "01a2e0be-49e6-75cd-839b-461a175e7e5e", "total_stock": 5, "challenge_policy": "never", "payment_window_seconds": 7200}'),
	(7, '01a2e0be-4a87-77a9-83db-c56b1cae81ef', '2027-01-04 12:48:17.030029+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'created', '{"price": 4900, "ends_at": "2027-01-05T12:48:17.000Z", "min_level": 1, "published": true, "starts_at": "2027-01-05T00:48:17.000Z", "product_id": "01a2e0be-49e6-75cd-839b-461a175e7e5e", "total_stock": 5, "challenge_policy": "always", "payment_window_seconds": 7200}'),
	(8, '01a2e0be-4aa2-778f-90b3-3018a12bfccc', '2027-01-04 12:48:17.056653+00', 'token:01a2e0be-47a1-76f5-a0cb-cb2a4ec258b1', 'created', '{"price": 4900, "ends_at": "2027-01-05T12:48:17.000Z", "published": false, "starts_at": "2027-01-04T12:47:17.000Z", "product_id": "01a2e0be-49e6-75cd-839b-461a175e7e5e", "total_stock": 5, "challenge_policy": "never", "payment_window_seconds": 7200}');
INSERT INTO public.sales VALUES
	('01a2e0be-4a0b-71a5-9b34-243a832990f5', '01a2e0be-49e6-75cd-839b-461a175e7e5e', 4900, 'USD', 0, true, '2027-01-04 12:47:16+00', '2027-01-05 12:48:16+00', true, false, 1, 1, 1, 21600, 'never', 0, false, NULL, 'first_come', false, NULL, '72db874735c08f5b37f9d315ab55d0532f21435894ed1d795f8a41f175528e4d', NULL, false, false, 4, '2027-01-04 12:48:16.906512+00', 0),
	('01a2e0be-4a64-77a6-acbf-115b08359eae', '01a2e0be-49e6-75cd-839b-461a175e7e5e', 4900, 'USD', 0, true, '2027-01-04 12:47:16+00', '2027-01-05 12:48:16+00', true, false, 1, 1, 7200, 21600, 'never', 0, false, NULL, 'first_come', false, NULL, '047fee2138746c161c3c8f5063121f2b9027ab1606c03f78b9b99678c3c2ee78', NULL, false, false, 2, '2027-01-04 12:48:16.994456+00', 0),
	('01a2e0be-4a79-7327-8240-3ada71d2e61d', '01a2e0be-49e6-75cd-839b-461a175e7e5e', 4900, 'USD', 0, true, '2027-01-04 13:01:37+00', '2027-01-05 12:48:17+00', true, false, 1, 1, 7200, 21600, 'never', 0, false, NULL, 'first_come', false, NULL, '0ac5484438222bf23cc8b0c6d9450a6b63b07a4173411e33f06ad3c3bbac3d7c', NULL, false, false, 2, '2027-01-04 12:48:17.017535+00', 0),
	('01a2e0be-4a87-77a9-83db-c56b1cae81ef', '01a2e0be-49e6-75cd-839b-461a175e7e5e', 4900, 'USD', 0, true, '2027-01-05 00:48:17+00', '2027-01-05 12:48:17+00', true, false, 1, 1, 7200, 21600, 'always', 1, false, NULL, 'first_come', false, NULL, 'b96f83ffd699907e02503cdf9e121701fd49029e8b01ce5029f4666a560a771a', NULL, false, false, 2, '2027-01-04 12:48:17.030029+00', 0),
	('01a2e0be-4aa2-778f-90b3-3018a12bfccc', '01a2e0be-49e6-75cd-839b-461a175e7e5e', 4900, 'USD', 0, true, '2027-01-04 12:47:17+00', '2027-01-05 12:48:17+00', false, false, 1, 1, 7200, 21600, 'never', 0, false, NULL, 'first_come', false, NULL, '87af87c2e54f5ca6a39b0ff5958f03e34eb441f632cfba6015080fac27c481f0', NULL, false, false, 2, '2027-01-04 12:48:17.056653+00', 0),
	('01a2e0be-49f2-75e5-91f7-1aea70cb9caf', '01a2e0be-49e6-75cd-839b-461a175e7e5e', 4900, 'USD', 500, true, '2027-01-04 12:47:16+00', '2027-01-05 12:48:16+00', true, false, 2, 2, 7200, 21600, 'never', 0, false, NULL, 'first_come', false, NULL, '98e633410973f1442cf8c12bcb7c230366953972dcb27c5cc335bf512bdab34e', NULL, false, false, 27, '2027-01-04 12:48:16.879416+00', 21600),
	('01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', '01a2e0be-49e6-75cd-839b-461a175e7e5e', 4900, 'USD', 0, true, '2027-01-04 12:47:16+00', '2027-01-05 12:48:16+00', true, false, 1, 1, 7200, 21600, 'never', 0, false, NULL, 'first_come', true, NULL, '7e193a39423d5624bb388026617c684fb4e1aa54413933dd5ca469260fb3ec51', NULL, false, false, 6, '2027-01-04 12:48:16.938355+00', 0),
	('01a2e0be-4a4a-75db-b4a4-f85980cc0944', '01a2e0be-49e6-75cd-839b-461a175e7e5e', 4900, 'USD', 0, true, '2027-01-04 12:47:16+00', '2027-01-05 12:48:16+00', true, false, 1, 1, 7200, 21600, 'never', 0, true, NULL, 'draw', true, '2027-01-04 13:48:16+00', '94c50b558b7bf67ee9164beba06485243adba03f42c61b73e3625d16ad8a4a72', NULL, false, false, 6, '2027-01-04 12:48:16.969889+00', 0);
INSERT INTO public.sessions VALUES
	('\x46d5ac7a9631a8283438313adbf662b996c6570a6a50ae157b195a09d8810b01', '01a2e0be-47e4-7293-9871-79c7bfb0c49f', 'ios', '2027-02-03 12:48:16.441+00'),
	('\x64653e93e01cee8f99c5c186a72ed0f4ec9ed10a56c97f9e4345608f57066da6', '01a2e0be-48f8-701e-8ebc-f2f681399355', 'ios', '2027-02-03 12:48:16.695+00'),
	('\x3d8f5db9c53bd78214a8c149888bb1e8c600adae13701a589d0f9436f60f945b', '01a2e0be-4abb-7059-a91a-3757c6d626dd', 'api', '2027-02-03 12:48:17.086+00'),
	('\x1379d3859aced732fd9a14aefd5271ee6a8ac3e245812a030e8288eb57cf919e', '01a2e0be-4afe-757b-bf12-e1f55fd623f4', 'api', '2027-02-03 12:48:17.153+00'),
	('\xf448fb46bee87fa383bac3ec343c4381e63f616aa19a1dbea26e2693ff751d57', '01a2e0be-4b28-77b7-9dfb-471ff86193b9', 'api', '2027-02-03 12:48:17.194+00'),
	('\xa82ed921d08d91cd1f8313360076af865ac476956bb1956c2e9e95788356b542', '01a2e0be-4bbb-719e-b53c-81d096f066af', 'api', '2027-02-03 12:48:17.34+00'),
	('\x4501f8a03260285e927ce94a370482aca44d9255681dbec6e4ed3425d1a2d3cf', '01a2e0be-4c9b-70fc-aff2-c5b39e394605', 'api', '2027-02-03 12:48:17.568+00'),
	('\x249a609ab2768f32ae047272d6f0821af6159b8dd1e8d2690d58539d96659ec9', '01a2e0be-4ce9-70fd-833b-f6252e601c33', 'api', '2027-02-03 12:48:17.641+00'),
	('\x5ec5ba52d976c49b63162461325472403abf84de7daccc3ffc3bc06b1fe538e7', '01a2e0be-4d1f-706e-b892-ed72109446ff', 'api', '2027-02-03 12:48:17.697+00'),
	('\xcc6fe9ea36b0643d830d01a3759294adfa8462526491cb1c2c6ede7b45e0ecfb', '01a2e0be-4d3e-7152-81ad-bc9b41e11e83', 'api', '2027-02-03 12:48:17.727+00'),
	('\x262491c7a62d7f3f0abc250c0460cd5d2877490a4df1e394366ddcb17b560968', '01a2e0be-4d53-73f3-9efa-c58ce2bbc746', 'api', '2027-02-03 12:48:17.748+00'),
	('\xe72967a84b6e91bc05d406834724d08e7b926cb82a593ec952b63b962cdde592', '01a2e0be-4d62-74a8-8286-a8250748d492', 'api', '2027-02-03 12:48:17.763+00'),
	('\x70a3eaf5f4aad6548b703b81a7ccf127192cdb6f1f82d1cf59e98aa6249a719d', '01a2e0be-4d6e-7789-9557-e0de0518a665', 'api', '2027-02-03 12:48:17.774+00'),
	('\x47401e4311316e1c9623b11f6d44f6ddf2b1bacb41f7d9fd2eef29a1856fdfe9', '01a2e0be-4d7f-7656-99f4-2af62af7d825', 'api', '2027-02-03 12:48:17.797+00'),
	('\xfe690b0c58416def932bc37248df714669e429ec143eefd94a084d7feb59302a', '01a2e0be-4d9f-737b-86fb-2fae2d6d2641', 'api', '2027-02-03 12:48:17.825+00'),
	('\x3012621c1f8a1bbd53a66eb578d8e224c5752c5ba98b1377788fc2aa8683e60b', '01a2e0be-4dbc-7013-961d-21492a3f40f4', 'api', '2027-02-03 12:48:17.855+00'),
	('\xdafc31220f4cd5da97870751bab9d1a40f519143852cebca1c57ce70851f3373', '01a2e0be-4dcd-73d8-8573-24f55ce2e272', 'api', '2027-02-03 12:48:17.872+00'),
	('\x86495e8ae81a9318ddb1d1544d9298e3ee48adb17d3fa8d3ce5d0d4114ecf0fd', '01a2e0be-4de0-74ee-aaeb-7e98d26a0b43', 'api', '2027-02-03 12:48:17.889+00'),
	('\x944cdfddeae9dbaf7dfa7dec16520d16d33c8200b0c9e940214fdccf0b5dc63b', '01a2e0be-608c-7425-b706-011623860a7f', 'api', '2027-02-03 12:48:22.68+00'),
	('\x994b77c9347d84e56b8dcc54c845e2355d6d289da5b8d4d401307a06cd49df0f', '01a2e0be-60a0-72a4-a1dd-b0dc794e70f4', 'api', '2027-02-03 12:48:22.691+00'),
	('\x42d0a5f43a1e577b6205cfe05f7f308f7b0f183b8076cc1608bfbcc30542dea1', '01a2e0be-60b4-770f-a635-04dd50bd82f7', 'api', '2027-02-03 12:48:22.724+00');
INSERT INTO public.shop VALUES
	(true, '5fdc7bc8-2f35-491e-8aff-08297353e414', '\x6683ab2bd893019b1200fd973d6f70baabd6cc552000330a9a46b9018b6e96c1');
INSERT INTO public.showcase VALUES
	(true, '[{"title": "Autumn", "link_url": null, "subtitle": null, "image_url": "/api/v1/pictures/d39784f51e48e3d725768f3d44325e08a62209a95230d3176c905ca3c061d400.jpg"}]', '[{"name": "Fellrun", "link_url": null, "logo_url": "/api/v1/pictures/599614eedca1ea711d2acb3c980be4028cb66155e749ef9d1a387459d4896051.png"}]', '{01a2e0be-49e6-75cd-839b-461a175e7e5e}');
INSERT INTO public.variants VALUES
	('7d0dc2a2-eca7-4e4b-a319-8d26a8bbdcb9', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', 1, '41', 'TS-41', 2, 2, 0, 0),
	('5049feff-1430-4f17-865e-58bbe65cfedd', '01a2e0be-4a64-77a6-acbf-115b08359eae', 1, '', NULL, 3, 3, 0, 0),
	('e9fb2f32-8530-4984-b340-d8ec19b4f518', '01a2e0be-4a79-7327-8240-3ada71d2e61d', 1, '', NULL, 5, 5, 0, 0),
	('aa860d04-0059-4011-a205-f50c6368755b', '01a2e0be-4a87-77a9-83db-c56b1cae81ef', 1, '', NULL, 5, 5, 0, 0),
	('ad7dc03c-e730-4d60-bba8-de8438977fe8', '01a2e0be-4aa2-778f-90b3-3018a12bfccc', 1, '', NULL, 5, 5, 0, 0),
	('196fda52-3ad8-4c07-8dde-cf5d60f96725', '01a2e0be-4a2b-718b-aadc-e07a33ef3e6e', 1, '', NULL, 1, 0, 1, 3),
	('38103f80-9c8b-49d3-a523-0b043c2b66e0', '01a2e0be-4a4a-75db-b4a4-f85980cc0944', 1, '', NULL, 2, 2, 0, 4),
	('da436c93-f458-4beb-b93d-4137f2285d42', '01a2e0be-4a0b-71a5-9b34-243a832990f5', 1, '', NULL, 1, 1, 0, 0),
	('24726079-3d6f-4dfc-85ca-0f26819f9e4c', '01a2e0be-49f2-75e5-91f7-1aea70cb9caf', 2, '42', 'TS-42', 20, 14, 1, 0);
SELECT pg_catalog.setval('public.invalidations_id_seq', 31, true);
SELECT pg_catalog.setval('public.order_history_id_seq', 26, true);
SELECT pg_catalog.setval('public.sale_history_id_seq', 8, true);
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.charges
    ADD CONSTRAINT charges_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.checkouts
    ADD CONSTRAINT checkouts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.checkouts
    ADD CONSTRAINT checkouts_session_key UNIQUE (session);
ALTER TABLE ONLY public.codes
    ADD CONSTRAINT codes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY public.demo_products
    ADD CONSTRAINT demo_products_pkey PRIMARY KEY (sample);
ALTER TABLE ONLY public.idempotency_records
    ADD CONSTRAINT idempotency_records_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.invalidations
    ADD CONSTRAINT invalidations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (token_hash);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT one_account_per_external_id UNIQUE (external_id);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT one_account_per_login UNIQUE (login);
ALTER TABLE ONLY public.charges
    ADD CONSTRAINT one_charge_per_reference UNIQUE (reference, method);
ALTER TABLE ONLY public.order_counts
    ADD CONSTRAINT order_counts_pkey PRIMARY KEY (sale_id, second);
ALTER TABLE ONLY public.order_history
    ADD CONSTRAINT order_history_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pictures
    ADD CONSTRAINT pictures_avatar_of_key UNIQUE (avatar_of);
ALTER TABLE ONLY public.pictures
    ADD CONSTRAINT pictures_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.purchases
    ADD CONSTRAINT purchases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.remembered_addresses
    ADD CONSTRAINT remembered_addresses_pkey PRIMARY KEY (buyer_id);
ALTER TABLE ONLY public.reminders
    ADD CONSTRAINT reminders_pkey PRIMARY KEY (account_id, sale_id);
ALTER TABLE ONLY public.sale_history
    ADD CONSTRAINT sale_history_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sales
    ADD CONSTRAINT sales_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (token_hash);
ALTER TABLE ONLY public.shop
    ADD CONSTRAINT shop_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.showcase
    ADD CONSTRAINT showcase_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.variants
    ADD CONSTRAINT variants_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.variants
    ADD CONSTRAINT variants_sale_id_position_key UNIQUE (sale_id, "position");
CREATE INDEX accounts_by_nickname ON public.accounts USING btree (lower(nickname) COLLATE "C");
CREATE INDEX charges_by_order ON public.charges USING btree (order_id);
CREATE INDEX charges_by_refund ON public.charges USING btree (refund_status, order_id) WHERE (refund_status IS NOT NULL);
CREATE INDEX codes_by_expiry ON public.codes USING btree (expires_at);
CREATE INDEX codes_by_login ON public.codes USING btree (login);
CREATE INDEX deliveries_by_word ON public.deliveries USING gin (array_to_tsvector((address_words || tracking_words)));
CREATE INDEX idempotency_records_by_actor ON public.idempotency_records USING btree (actor);
CREATE INDEX idempotency_records_by_expiry ON public.idempotency_records USING btree (expires_at);
CREATE INDEX invalidations_by_time ON public.invalidations USING btree (at);
CREATE INDEX links_by_account ON public.links USING btree (account_id);
CREATE INDEX links_by_expiry ON public.links USING btree (expires_at);
CREATE UNIQUE INDEX one_charge_pays_an_order ON public.charges USING btree (order_id) WHERE pays;
CREATE UNIQUE INDEX one_open_checkout ON public.checkouts USING btree (order_id, md5(return_url)) WHERE open;
CREATE INDEX order_history_by_order ON public.order_history USING btree (order_id, id);
CREATE INDEX orders_by_sale ON public.orders USING btree (sale_id, id);
CREATE INDEX orders_by_sale_and_status ON public.orders USING btree (sale_id, status, id) WHERE (status <> 'unpaid'::public.order_status);
CREATE INDEX orders_by_status ON public.orders USING btree (status, id) WHERE (status <> 'unpaid'::public.order_status);
CREATE INDEX orders_to_complete ON public.orders USING btree (status, status_at) WHERE (status = ANY (ARRAY['shipped'::public.order_status, 'received'::public.order_status]));
CREATE INDEX orders_to_expire ON public.orders USING btree (sale_id, pay_by) WHERE (status = 'unpaid'::public.order_status);
CREATE INDEX outbox_due ON public.outbox USING btree (topic, due_at) WHERE (failed_at IS NULL);
CREATE INDEX outbox_failed ON public.outbox USING btree (topic, failed_at) WHERE (failed_at IS NOT NULL);
CREATE INDEX outbox_troubled ON public.outbox USING btree (topic, id) WHERE (last_error IS NOT NULL);
CREATE INDEX purchases_by_buyer ON public.purchases USING btree (buyer_id, sale_id);
CREATE INDEX purchases_by_version ON public.purchases USING btree (sale_id, version) WHERE (version > 0);
CREATE INDEX purchases_in_draw ON public.purchases USING btree (sale_id, ticket) WHERE (ticket < '\x01'::bytea);
CREATE INDEX purchases_in_line ON public.purchases USING btree (variant_id, quantity, ticket) WHERE (status = 'waiting'::public.purchase_status);
CREATE INDEX reminders_by_expiry ON public.reminders USING btree (expires_at);
CREATE INDEX reminders_to_send ON public.reminders USING btree (sale_id) WHERE (wanted AND (NOT sent));
CREATE INDEX sale_history_by_sale ON public.sale_history USING btree (sale_id, id);
CREATE INDEX sales_by_end ON public.sales USING btree (ends_at);
CREATE INDEX sales_by_product ON public.sales USING btree (product_id);
CREATE INDEX sales_with_open_line ON public.sales USING btree (id) WHERE (waiting_list AND (NOT line_closed));
CREATE INDEX sessions_by_account ON public.sessions USING btree (account_id);
CREATE INDEX sessions_by_expiry ON public.sessions USING btree (expires_at);
ALTER TABLE ONLY public.charges
    ADD CONSTRAINT charges_order_id_fkey FOREIGN KEY (order_id) REFERENCES public.orders(id);
ALTER TABLE ONLY public.checkouts
    ADD CONSTRAINT checkouts_order_id_fkey FOREIGN KEY (order_id) REFERENCES public.orders(id);
ALTER TABLE ONLY public.demo_products
    ADD CONSTRAINT demo_products_product_id_fkey FOREIGN KEY (product_id) REFERENCES public.products(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id);
ALTER TABLE ONLY public.pictures
    ADD CONSTRAINT pictures_avatar_of_fkey FOREIGN KEY (avatar_of) REFERENCES public.accounts(id);
ALTER TABLE ONLY public.remembered_addresses
    ADD CONSTRAINT remembered_addresses_buyer_id_fkey FOREIGN KEY (buyer_id) REFERENCES public.accounts(id);
ALTER TABLE ONLY public.sale_history
    ADD CONSTRAINT sale_history_sale_id_fkey FOREIGN KEY (sale_id) REFERENCES public.sales(id);
ALTER TABLE ONLY public.sales
    ADD CONSTRAINT sales_product_id_fkey FOREIGN KEY (product_id) REFERENCES public.products(id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id);
ALTER TABLE ONLY public.variants
    ADD CONSTRAINT variants_sale_id_fkey FOREIGN KEY (sale_id) REFERENCES public.sales(id);
