use std::str::FromStr;

use sqlx::{PgConnection, PgExecutor, PgPool};

use super::identity::Profile;

pub async fn load(db: impl PgExecutor<'_>) -> sqlx::Result<Profile> {
    let row = sqlx::query!(
        "select name, logo_url, accent_color, contact_email, contact_phone, contact_address,
             country, time_zone, currency, public_url
         from shop_identity where only_row"
    );
    let row = row.fetch_one(db).await?;
    Ok(Profile {
        name: row.name,
        logo_url: row.logo_url,
        accent_color: parse(row.accent_color)?,
        contact_email: row.contact_email,
        contact_phone: row.contact_phone,
        contact_address: row.contact_address,
        country: parse(row.country)?,
        time_zone: row.time_zone,
        currency: parse(row.currency)?,
        public_url: row.public_url,
    })
}

fn parse<T: FromStr<Err = &'static str>>(text: Option<String>) -> sqlx::Result<Option<T>> {
    text.map(|text| text.parse())
        .transpose()
        .map_err(|fault: &str| sqlx::Error::Decode(fault.into()))
}

pub async fn lock(tx: &mut PgConnection) -> sqlx::Result<()> {
    let lock = sqlx::query!("select only_row from shop_identity where only_row for update");
    lock.fetch_one(tx).await.map(drop)
}

pub async fn save(tx: &mut PgConnection, profile: &Profile) -> sqlx::Result<()> {
    let update = sqlx::query!(
        "update shop_identity set name = $1, logo_url = $2, accent_color = $3, contact_email = $4,
             contact_phone = $5, contact_address = $6, country = $7, time_zone = $8, currency = $9,
             public_url = $10
         where only_row",
        profile.name,
        profile.logo_url,
        profile.accent_color.map(|color| color.to_string()),
        profile.contact_email,
        profile.contact_phone,
        profile.contact_address,
        profile.country.map(|country| country.to_string()),
        profile.time_zone,
        profile.currency.as_ref().map(|currency| currency.code()),
        profile.public_url,
    );
    update.execute(tx).await.map(drop)
}

/// The zone's name in its proper case, if it is a place's or UTC. An abbreviation such as CST or
/// EST is refused, because it is ambiguous or ignores summer time.
pub async fn find_time_zone(db: &PgPool, typed: &str) -> sqlx::Result<Option<String>> {
    let name = sqlx::query_scalar!(
        "select name from pg_timezone_names
         where lower(name) = lower(replace($1, ' ', '_'))
             and (name = 'UTC' or name like '%/%' and name not like 'posix/%')",
        typed
    );
    Ok(name.fetch_optional(db).await?.flatten())
}
