-- Won purchases and orders pair off one to one, agree with each other, and belong to an account.
select coalesce(won.sale_id, made.sale_id) as sale_id,
    case
        when made.id is null then format('purchase %s was won but has no order', won.id)
        when won.id is null then format('order %s comes from no won purchase', made.id)
        when accounts.id is null then format('order %s belongs to no account', made.id)
        else format('order %s disagrees with purchase %s', made.id, won.id)
    end as detail
from (select * from purchases where status = 'won' and version > 0 and ($1::uuid is null or sale_id = $1)) as won
    full join (select * from orders where $1 is null or sale_id = $1) as made on made.id = won.order_id
    left join accounts on accounts.id = made.buyer_id
where accounts.id is null
    or (won.id, won.sale_id, won.buyer_id, won.variant_id, won.quantity, won.unit_price, won.holds)
        is distinct from
        (made.purchase_id, made.sale_id, made.buyer_id, made.variant_id, made.quantity, made.unit_price, made.holds)
