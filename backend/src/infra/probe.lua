-- Fails if Redis takes no writes.
--
-- KEYS   any key of the shop's
-- Reply  Redis's time in milliseconds
redis.call('SET', KEYS[1], '', 'PX', 1000)
local time = redis.call('TIME')
return time[1] * 1000 + math.floor(time[2] / 1000)
