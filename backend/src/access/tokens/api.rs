use std::sync::Arc;

use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::{ApiToken, IssuedToken};
use crate::access::{Access, Scope, TokensAdmin};
use crate::types::TokenId;
use crate::web::{Body, Created, Limit, NoContent, Page, Path, Query, Result, Tag};

#[derive(Object)]
struct NewToken {
    /// What it is for, as lists and histories will show it.
    #[oai(validator(min_length = 1, max_length = 100))]
    name: String,
    #[oai(validator(min_items = 1, max_items = 50))]
    scopes: Vec<Scope>,
}

pub struct Api {
    pub access: Arc<Access>,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Make an API token
    ///
    /// 403 `forbidden` for a scope that the caller lacks. The token is revoked when the member of staff
    /// behind it is removed, blocked, or given a role that lacks one of its scopes.
    #[oai(path = "/admin/tokens", method = "post", operation_id = "createToken")]
    async fn create(
        &self,
        admin: TokensAdmin,
        new: Body<NewToken>,
    ) -> Result<Created<IssuedToken>> {
        Ok(Created::new(super::issue(&self.access, &admin, &new.0.name, &new.0.scopes).await?))
    }

    /// List API tokens
    ///
    /// The newest comes first, and revoked ones are included.
    #[oai(path = "/admin/tokens", method = "get", operation_id = "listTokens")]
    async fn list(
        &self,
        _admin: TokensAdmin,
        cursor: Query<Option<TokenId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<ApiToken>>> {
        let tokens = super::page(&self.access.db, cursor.0, limit.0).await?;
        Ok(Json(Page::new(tokens, limit.0, |token| token.id)))
    }

    /// Revoke an API token
    ///
    /// It stops working on every node within 2 s. 403 `forbidden` if it has a scope that the caller
    /// lacks.
    #[oai(path = "/admin/tokens/:id", method = "delete", operation_id = "revokeToken")]
    async fn revoke(&self, admin: TokensAdmin, id: Path<TokenId>) -> Result<NoContent> {
        super::revoke(&self.access, &admin, id.0).await?;
        Ok(NoContent::Done)
    }
}
