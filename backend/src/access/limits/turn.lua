-- Reserves the next turn of a lane whose turns are evenly spaced.
--
-- KEYS   when the lane's next turn is, in milliseconds
-- ARGV   the milliseconds between turns, the longest that the caller will wait
-- Reply  the milliseconds until the caller's turn, or -1 if that is too long and nothing is reserved
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local turn = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0))
if turn - now > tonumber(ARGV[2]) then return -1 end
local following = turn + tonumber(ARGV[1])
redis.call('SET', KEYS[1], string.format('%.3f', following), 'PX', math.ceil(following - now) + 1)
return math.ceil(turn - now)
