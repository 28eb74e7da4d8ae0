use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use sqlx::PgPool;

use super::store::{self, StoredCode};
use super::{INVITEES, code};
use crate::access::SalesAdmin;
use crate::infra::Transaction;
use crate::infra::postgres::violates;
use crate::types::SaleId;
use crate::web::{
    Body, Code, Created, FieldCode, FieldError, Limit, NoContent, Page, Path, Problem, Query,
    Result, Tag,
};

/// Give either `count` or `codes`.
#[derive(Object)]
struct NewInvitations {
    /// How many codes to make up.
    #[oai(validator(minimum(value = "1"), maximum(value = "10000")))]
    count: Option<i32>,
    /// Your own codes, each with 6 to 64 letters and digits. Letter case, spaces and punctuation make
    /// no difference. Empty lines, repeats and codes that the sale has already are left out.
    #[oai(validator(max_items = 10000))]
    codes: Option<Vec<String>>,
    /// Whether each code lets in only the first account that gives it.
    single_use: bool,
}

#[derive(Object)]
struct Invitation {
    code: String,
    /// The path of a link to the sale's page that gives the code by itself.
    path: String,
    single_use: bool,
    /// How many accounts have given it.
    uses: i64,
}

#[derive(Object)]
struct AddedInvitations {
    items: Vec<Invitation>,
}

impl Invitation {
    /// The code is in the fragment, which reaches no server's log and no link preview.
    fn new(sale: SaleId, StoredCode { code, single_use, uses }: StoredCode) -> Self {
        let escaped: String = url::form_urlencoded::byte_serialize(code.as_bytes()).collect();
        Self { path: format!("/sales/{sale}#invitation={escaped}"), code, single_use, uses }
    }
}

impl NewInvitations {
    fn codes(&self) -> Result<Vec<String>> {
        let typed = match (self.count, &self.codes) {
            (Some(count), None) => return Ok((0..count).map(|_| code::generate()).collect()),
            (None, Some(typed)) => typed,
            _ => {
                return Err(Problem::invalid(
                    "",
                    FieldCode::Required,
                    "must have either count or codes",
                ));
            }
        };
        let (least, most) = code::LENGTH.into_inner();
        let checked = |(line, typed): (usize, &String)| {
            let code = code::clean(typed);
            let error = match code.chars().count() {
                length if length < least => FieldError::new(
                    FieldCode::TooShort,
                    format_args!("must have at least {least} letters and digits"),
                )
                .with_minimum(least as i64),
                length if length > most => FieldError::new(
                    FieldCode::TooLong,
                    format_args!("must have at most {most} letters and digits"),
                )
                .with_maximum(most as i64),
                _ => return Ok(code),
            };
            Err(error.at(format!("/codes/{line}")).into())
        };
        typed.iter().enumerate().filter(|(_, typed)| !typed.is_empty()).map(checked).collect()
    }
}

pub struct Api {
    pub db: PgPool,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Add invitation codes to a sale
    ///
    /// Answers with the codes that are new. They are asked for only while the sale is
    /// `invitation_only`.
    #[oai(path = "/admin/sales/:id/invitations", method = "post", operation_id = "addInvitations")]
    async fn add(
        &self,
        _admin: SalesAdmin,
        id: Path<SaleId>,
        new: Body<NewInvitations>,
    ) -> Result<Created<AddedInvitations>> {
        let (codes, single_use) = (new.0.codes()?, new.0.single_use);
        let mut tx = Transaction::begin(&self.db).await?;
        let added = match store::add(&mut tx, id.0, &codes, single_use).await {
            Err(error) if violates(&error, "invitations_sale_id_fkey") => {
                return Err(Code::NotFound.into());
            }
            added => added?,
        };
        tx.commit().await?;
        let items = added
            .into_iter()
            .map(|code| Invitation::new(id.0, StoredCode { code, single_use, uses: 0 }));
        Ok(Created::new(AddedInvitations { items: items.collect() }))
    }

    /// List a sale's invitation codes
    ///
    /// They come in alphabetical order.
    #[oai(path = "/admin/sales/:id/invitations", method = "get", operation_id = "listInvitations")]
    async fn list(
        &self,
        _admin: SalesAdmin,
        id: Path<SaleId>,
        #[oai(default, validator(max_length = 200))] cursor: Query<String>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Invitation>>> {
        let codes = store::page(&self.db, id.0, &cursor, limit.fetch()).await?.into_iter();
        let items = codes.map(|code| Invitation::new(id.0, code)).collect();
        Ok(Json(Page::new(items, limit.0, |invitation| invitation.code.clone())))
    }

    /// Revoke an invitation code
    ///
    /// Those who gave it are no longer invited. The purchases that they have made stand.
    #[oai(
        path = "/admin/sales/:id/invitations/:code",
        method = "delete",
        operation_id = "revokeInvitation"
    )]
    async fn revoke(
        &self,
        _admin: SalesAdmin,
        id: Path<SaleId>,
        code: Path<String>,
    ) -> Result<NoContent> {
        let mut tx = Transaction::begin(&self.db).await?;
        let accounts =
            store::revoke(&mut tx, id.0, &code::clean(&code)).await?.ok_or(Code::NotFound)?;
        INVITEES.invalidate(&mut tx, accounts);
        tx.commit().await?;
        Ok(NoContent::Done)
    }
}
