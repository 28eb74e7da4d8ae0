//! The integration tests: one binary, on real PostgreSQL, Redis and NATS.

mod stack;
