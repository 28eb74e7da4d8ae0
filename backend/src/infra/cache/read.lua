-- KEYS   cache entries
-- Reply  each one's value, or '' where there is none
local values = redis.call('MGET', unpack(KEYS))
for i = 1, #KEYS do
  values[i] = values[i] or ''
end
return values
