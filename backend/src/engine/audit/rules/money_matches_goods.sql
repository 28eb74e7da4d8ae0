-- An order that was paid has one charge for its exact total, which is refunded if and only if the
-- order is. No other order keeps any money.
select sale_id, format('order %s is %s with a total of %s %s, but keeps %s in charges and was paid by %s',
        id, status, total, currency, kept, paying) as detail
from (
    select orders.sale_id, orders.id, status, orders.currency, unit_price * quantity + shipping_fee as total,
        coalesce(sum(amount) filter (where refund_status is null), 0) as kept,
        count(*) filter (where pays) as paying,
        count(*) filter (where pays and charges.currency = orders.currency
            and amount = unit_price * quantity + shipping_fee) as exact
    from orders left join charges on order_id = orders.id
    where $1::uuid is null or sale_id = $1
    group by orders.id
) as money
where paying <> exact
    or paying <> (total > 0 and status not in ('unpaid', 'expired', 'cancelled'))::int
    or kept <> case when status in ('paid', 'shipped', 'received', 'completed') then total else 0 end
