-- No unpaid order strands its units. The margin covers the wait for a checkout to close.
select sale_id, format('order %s is still unpaid, though it was due by %s', id, pay_by) as detail
from orders
where ($1::uuid is null or sale_id = $1) and status = 'unpaid' and pay_by < now() - interval '2 minutes'
