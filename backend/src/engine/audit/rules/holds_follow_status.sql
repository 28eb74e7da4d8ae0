-- A lapsed order holds no units and a standing one does. A refunded one may do either.
select sale_id, format('order %s is %s but %s its units', id, status, case when holds then 'holds' else 'has lost' end) as detail
from orders
where ($1::uuid is null or sale_id = $1) and status <> 'refunded' and holds = (status in ('expired', 'cancelled'))
