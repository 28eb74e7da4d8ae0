-- Stores one node's counts. A report has a field of its own, so storing it twice counts it once.
--
-- KEYS   a sale's hash for each second that has counts
-- ARGV   the report's id, the keys' lifetime in milliseconds, then each second's counts as JSON
for i, key in ipairs(KEYS) do
  redis.call('HSET', key, ARGV[1], ARGV[i + 2])
  redis.call('PEXPIRE', key, ARGV[2])
end
