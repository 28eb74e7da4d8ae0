-- No unpaid order strands its units. One that has had a checkout may wait five minutes for the
-- provider's word, counted from the shop's return if that is later.
select sale_id, format('order %s is still unpaid, though it was due by %s', id, pay_by) as detail
from orders
where ($1::uuid is null or sale_id = $1) and status = 'unpaid' and pay_by < now() - interval '2 minutes'
    and (greatest(pay_by, (select back_at from uptime)) < now() - interval '6 minutes'
        or not exists (select from checkouts where order_id = orders.id))
