//! Making the products and sales that a file plans. A product is known by its name and brand, and a
//! sale by its product and start, so a file that is sent again finds them and changes nothing.

use itertools::Itertools;
use poem_openapi::{Enum, Object};
use serde_json::{Value as Json, json};

use super::faults::Faults;
use super::progress::Reporter;
use super::sale_rows::{self, Planned, RENAMED, name_key};
use super::table::Table;
use crate::catalog::products::{NewProduct, create_product};
use crate::catalog::sales::{self, NewSale, SaleEditor};
use crate::engine::ledger::Mode;
use crate::infra::Transaction;
use crate::shop::Identity;
use crate::types::{Currency, ProductId, SaleId, Timestamp};
use crate::web::{FieldCode, FieldError, Problem, Result, from_json};

/// The advisory lock that makes two copies of one file take turns.
const IMPORTING: i64 = 0x696d_706f_7274;

#[derive(Default, Object)]
pub struct SaleImport {
    /// False for a preview.
    applied: bool,
    /// New sales.
    count: u32,
    new_products: u32,
    /// The headings that the import does not know.
    ignored_columns: Vec<String>,
    sales: Vec<ImportedSale>,
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
struct ImportedSale {
    sheet: Option<String>,
    row: u32,
    outcome: SaleOutcome,
    /// A preview's new sales have none.
    id: Option<SaleId>,
    product_name: String,
    price: i64,
    currency: Currency,
    starts_at: Timestamp,
    ends_at: Timestamp,
    mode: Mode,
    published: bool,
    total_stock: i32,
    variant_names: Vec<String>,
}

/// `differs` means that the shop has the sale with another price, end, mode or stock. It stays as it is.
#[derive(Enum)]
#[oai(rename_all = "snake_case")]
enum SaleOutcome {
    Created,
    Unchanged,
    Differs,
}

struct KnownProduct {
    id: ProductId,
    key: [Option<String>; 2],
    currency: Currency,
}

pub struct Importer<'a> {
    pub editor: &'a SaleEditor,
    pub shop: &'a Identity,
    /// As in the console, sales are then for verified accounts.
    pub can_send_codes: bool,
    pub actor: &'a str,
}

impl Planned<'_> {
    /// Moves an error about a field of the API to the cell that the field came from.
    fn place(&self, error: FieldError) -> FieldError {
        let steps = error.pointer.split('/').skip(1).map(str::to_owned).collect_vec();
        let (row, field) = match &steps.iter().map(String::as_str).collect_vec()[..] {
            ["variants", place, field] => {
                (place.parse().unwrap_or(0), if *field == "name" { "variant" } else { field })
            }
            ["variants", ..] => (self.rows.len() - 1, "variant"),
            [field, ..] => (0, *field),
            [] => (0, "product"),
        };
        self.rows[row].at(
            RENAMED.iter().find(|(name, _)| *name == field).map_or(field, |(_, column)| column),
            error,
        )
    }

    /// The value, unless the problem is about its cells.
    fn note<T>(&self, outcome: Result<T>, faults: &mut Faults) -> Result<Option<T>> {
        match outcome {
            Err(problem) if !problem.errors.is_empty() => {
                problem.errors.into_iter().for_each(|error| faults.add(self.place(error)));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn new_product(&self) -> Result<NewProduct> {
        let mut product = self.product.clone();
        product.entry("list_price").or_insert(self.terms.get("price").cloned().unwrap_or(json!(0)));
        from_json(product.into())
    }

    fn new_sale(&self, product: ProductId, can_send_codes: bool) -> Result<NewSale> {
        let mut sale = Json::from(self.terms.clone());
        (sale["require_verified"], sale["product_id"]) =
            (json!(can_send_codes || sale["mode"] == "draw"), json!(product));
        match &self.variants[..] {
            [plain] if plain["name"].is_null() && plain["sku"].is_null() => {
                sale["total_stock"] = plain["total_stock"].clone()
            }
            // Only a variant with a name can have a SKU.
            [plain] if plain["name"].is_null() => {
                sale["variants"] = json!([{ "name": plain["sku"], "sku": plain["sku"], "total_stock": plain["total_stock"] }]);
            }
            variants => sale["variants"] = variants.into(),
        }
        from_json(sale)
    }
}

impl Importer<'_> {
    pub async fn import(
        &self,
        table: &Table,
        is_preview: bool,
        progress: Reporter<'_>,
    ) -> Result<SaleImport> {
        let mut faults = Faults::default();
        let plans = tokio::task::block_in_place(|| {
            sale_rows::plan(
                &table.rows,
                (self.shop.currency.as_ref(), self.shop.zone()),
                &mut faults,
            )
        });
        let mut report = SaleImport {
            applied: !is_preview,
            ignored_columns: table.ignored.clone(),
            ..Default::default()
        };
        let mut tx = Transaction::begin(&self.editor.db).await?;
        sqlx::query!("select pg_advisory_xact_lock($1)", IMPORTING).execute(&mut *tx).await?;
        let products = sqlx::query!(
            "select id, name, brand, currency from products order by archived, id desc"
        )
        .fetch_all(&mut *tx)
        .await?;
        let mut products = products
            .into_iter()
            .map(|row| KnownProduct {
                id: row.id,
                key: [Some(name_key(&row.name)), row.brand.as_deref().map(name_key)],
                currency: row.currency,
            })
            .collect_vec();

        for (done, plan) in plans.iter().enumerate() {
            progress.report(done, plans.len());
            let Some(new) = plan.note(plan.new_product(), &mut faults)? else { continue };
            let (name, currency, key) =
                (new.name.clone(), new.currency.clone(), plan.product_key());
            let same = |known: &&KnownProduct| {
                known.key[0] == key[0]
                    && (key[1].is_none() || known.key[1] == key[1])
                    && known.currency == currency
            };
            let product = match products.iter().find(same) {
                Some(known) => known.id,
                None => {
                    let Some(made) = plan.note(create_product(&mut *tx, new).await, &mut faults)?
                    else {
                        continue;
                    };
                    products.push(KnownProduct { id: made.id, key, currency: currency.clone() });
                    report.new_products += 1;
                    made.id
                }
            };
            let checked = plan
                .new_sale(product, self.can_send_codes)
                .and_then(|new| Ok((self.editor.check(&new, &currency)?, new)));
            let Some(((terms, variants), new)) = plan.note(checked, &mut faults)? else { continue };

            let twins = sqlx::query_scalar!(
                "select id from sales where product_id = $1 and starts_at = $2",
                product.0,
                terms.starts_at
            );
            let twins = twins.fetch_all(&mut *tx).await?;
            let (outcome, id) = match sales::load(&mut *tx, &twins).await?.pop() {
                Some(old) => {
                    let stock =
                        old.variants.iter().map(|variant| (&variant.name, variant.total_stock));
                    let is_same = (old.terms.price, old.terms.ends_at, old.terms.mode)
                        == (terms.price, terms.ends_at, terms.mode)
                        && stock.eq(variants
                            .iter()
                            .map(|variant| (&variant.name, variant.total_stock)));
                    (
                        if is_same { SaleOutcome::Unchanged } else { SaleOutcome::Differs },
                        Some(old.id),
                    )
                }
                // A published sale whose time has passed could not be put right.
                None if terms.published && terms.ends_at <= Timestamp::now() => {
                    plan.note::<()>(
                        Err(Problem::invalid("/ends_at", FieldCode::InPast, "has passed")),
                        &mut faults,
                    )?;
                    continue;
                }
                None => {
                    let id;
                    (tx, id) = self.editor.create_in(tx, self.actor, &new).await?;
                    report.count += 1;
                    (SaleOutcome::Created, Some(id).filter(|_| !is_preview))
                }
            };
            report.sales.push(ImportedSale {
                sheet: plan.rows[0].sheet().map(str::to_owned),
                row: plan.rows[0].number,
                outcome,
                id,
                product_name: name,
                price: terms.price,
                currency,
                starts_at: terms.starts_at,
                ends_at: terms.ends_at,
                mode: terms.mode,
                published: terms.published,
                total_stock: variants.iter().map(|variant| variant.total_stock).sum(),
                variant_names: variants
                    .into_iter()
                    .map(|variant| variant.name)
                    .filter(|name| !name.is_empty())
                    .collect(),
            });
        }
        faults.check()?;
        if !is_preview {
            tx.commit().await?;
        }
        Ok(report)
    }
}
