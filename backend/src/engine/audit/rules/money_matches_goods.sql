-- An order that was paid has one charge for its exact total. All of that charge is refunded if and
-- only if the order is, unless a lost dispute has taken it back. Every other charge is refunded whole.
select sale_id, format('order %s is %s with a total of %s %s, but keeps %s in charges and was paid by %s',
        id, status, total, currency, kept, paying) as detail
from (
    select orders.sale_id, orders.id, status, orders.currency, unit_price * quantity + shipping_fee as total,
        coalesce(sum(amount - coalesce(refunded, 0)), 0) as kept,
        count(*) filter (where pays) as paying,
        count(*) filter (where pays and charges.currency = orders.currency
            and amount = unit_price * quantity + shipping_fee) as exact,
        count(*) filter (where refunded > amount or not pays and refunded is distinct from amount) as misrefunded,
        count(*) filter (where pays and dispute_status is not null) as disputed
    from orders left join charges on order_id = orders.id
        left join (select charge_id, sum(amount) as refunded from refunds group by charge_id) as refunds
            on charge_id = charges.id
    where $1::uuid is null or sale_id = $1
    group by orders.id
) as money
where paying <> exact or misrefunded > 0
    or paying <> (total > 0 and status not in ('unpaid', 'expired', 'cancelled'))::int
    or case when status in ('paid', 'shipped', 'received', 'completed') then total > 0 and kept = 0
        else kept > 0 and disputed = 0 end
