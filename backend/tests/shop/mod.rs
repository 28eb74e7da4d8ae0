//! A shop under its own name: its first run, identity, legal pages and the pages that it shares.

mod first_run;
mod identity;
mod landing;
mod legal;
mod own_data;
mod sharing;
