-- Reply  epoch, version, ready, purchases pending, and how many of those are entering a draw
local state = redis.call('HMGET', STATE, 'epoch', 'version', 'ready', 'entering')
return { state[1] or '', tonumber(state[2] or 0), tonumber(state[3] or 0), redis.call('HLEN', PENDING), tonumber(state[4] or 0) }
