-- Money that is owed back has gone back, or a job is seeing to it.
select sale_id, format('the refund of charge %s for order %s %s', charge_id, order_id,
        coalesce('failed: ' || error, 'is pending, but no job is making it')) as detail
from refunds join orders on orders.id = order_id
where ($1::uuid is null or sale_id = $1) and (
    refunds.status = 'failed'
    or refunds.status = 'pending' and to_jsonb(charge_id) not in
        (select payload from outbox where topic like '%\_refund' and failed_at is null))
