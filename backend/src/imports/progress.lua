-- Keeps how far an import has come, for any node to tell.
--
-- KEYS   the import's progress
-- ARGV   the new progress, if it is being reported
-- Reply  the progress, if it is being read
if ARGV[1] then
  redis.call('SET', KEYS[1], ARGV[1], 'EX', 120)
  return false
end
return redis.call('GET', KEYS[1])
