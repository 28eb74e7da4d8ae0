//! Accounts: who can sign in.

pub mod buyer_sessions;
