-- An addressed order with shipping rates goes to a country that they serve. Until it is paid it has
-- that country's fee and something to pay. Afterwards it has paid at least that fee.
select sale_id, format('order %s is %s with a shipping fee of %s, but its rate to %s is %s',
        id, status, shipping_fee, country, coalesce(fee::text, 'missing')) as detail
from (
    select sale_id, id, status, unit_price, shipping_fee, address->>'country' as country, (
        select (rate->>'fee')::bigint from jsonb_array_elements(shipping_rates_at(sale_id, rates_version)) as rate
        where rate->'countries' ? (address->>'country')
    ) as fee
    from orders join deliveries on order_id = id
    where rates_version is not null and address is not null and ($1::uuid is null or sale_id = $1)
) as addressed
where fee is null or fee > shipping_fee
    or status in ('unpaid', 'expired', 'cancelled') and (fee <> shipping_fee or unit_price + fee = 0)
