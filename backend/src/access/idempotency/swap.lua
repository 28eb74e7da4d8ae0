-- Replaces a record if it is the expected one. An empty string stands for no record.
--
-- KEYS   the record
-- ARGV   the expected record, the new one, its lifetime in milliseconds
-- Reply  the record that is there now
local held = redis.call('GET', KEYS[1]) or ''
if held ~= ARGV[1] then
  return held
end
if ARGV[2] == '' then
  redis.call('DEL', KEYS[1])
else
  redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
end
return ARGV[2]
