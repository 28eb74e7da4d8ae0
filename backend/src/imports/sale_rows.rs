//! Reading a file of sales. Rows with the same product and start are one sale, with a variant in each.

use serde_json::{Map, Value as Json, json};

use super::codes::code;
use super::faults::Faults;
use super::table::{Column, Layout, Row, Value};
use super::{amounts, times};
use crate::types::{Currency, TimeZone, typed};
use crate::web::{FieldCode, FieldError};

/// Each name is the API's, or one of [`RENAMED`].
pub const LAYOUT: Layout = Layout {
    columns: &[
        Column {
            name: "product",
            aliases: "商品名称 商品 商品名 产品名称 产品 productname name 名称 item",
        },
        Column { name: "price", aliases: "秒杀价 活动价 售价 价格 saleprice flashprice" },
        Column {
            name: "starts_at",
            aliases: "开始时间 开抢时间 开始 start starts starttime startdate",
        },
        Column { name: "ends_at", aliases: "结束时间 结束 end ends endtime enddate" },
        Column {
            name: "stock", aliases: "库存 秒杀库存 数量 totalstock units quantity qty"
        },
        Column {
            name: "variant",
            aliases: "规格 规格名称 尺码 颜色 variantname size colour color sizeorcolour",
        },
        Column { name: "sku", aliases: "货号 商家编码 sku编码" },
        Column {
            name: "list_price",
            aliases: "原价 划线价 吊牌价 originalprice regularprice msrp rrp",
        },
        Column { name: "currency", aliases: "币种 货币" },
        Column { name: "brand", aliases: "品牌" },
        Column { name: "title", aliases: "副标题 卖点 subtitle" },
        Column { name: "description", aliases: "商品描述 描述 详情" },
        Column { name: "image_url", aliases: "图片链接 图片 主图 image photo picture" },
        Column {
            name: "per_buyer_limit", aliases: "每人限购 限购 限购数量 limit unitsperbuyer"
        },
        Column { name: "shipping_fee", aliases: "运费 邮费 shipping" },
        Column { name: "mode", aliases: "发售方式 模式 方式 method" },
        Column { name: "draw_at", aliases: "开奖时间 抽签时间 drawtime entriesclose" },
        Column { name: "published", aliases: "发布 是否发布 上架 publish" },
    ],
    required: &[&["product"], &["price"], &["starts_at"], &["ends_at"], &["stock"]],
};
/// The API's name for a column, where it is another.
pub const RENAMED: [(&str, &str); 2] = [("name", "product"), ("total_stock", "stock")];
const MAX_SALES: usize = 2000;

/// One sale as the file gives it.
pub struct Planned<'a> {
    /// The first has the sale's own cells.
    pub rows: Vec<&'a Row>,
    /// As the API takes a new product, and a new sale but for its product and its stock.
    pub product: Map<String, Json>,
    pub terms: Map<String, Json>,
    pub variants: Vec<Json>,
}

impl Planned<'_> {
    /// What tells one product from another.
    pub fn product_key(&self) -> [Option<String>; 2] {
        ["name", "brand"].map(|field| self.product.get(field)?.as_str().map(name_key))
    }
}

pub fn name_key(name: &str) -> String {
    itertools::join(typed::fold(name).split_whitespace(), " ")
}

fn choice(cell: &Value, choices: &[(&str, Json)]) -> Result<Json, FieldError> {
    let typed = typed::fold(&cell.text().unwrap_or_default())
        .replace(|sign: char| !sign.is_alphanumeric(), "");
    let chosen = choices.iter().find(|(words, _)| words.split(' ').any(|word| word == typed));
    let names = || itertools::join(choices.iter().map(|(_, value)| value), ", ");
    chosen.map(|(_, value)| value.clone()).ok_or_else(|| {
        FieldError::new(FieldCode::UnknownValue, format!("must be one of {}", names()))
    })
}

/// A row's cells in the API's terms. `above` is the sale that it continues if it names no product.
fn read<'a>(
    row: &'a Row,
    above: Option<&Planned>,
    (usual, zone): (Option<&Currency>, TimeZone),
    faults: &mut Faults,
) -> Option<Planned<'a>> {
    let parse_currency =
        |cell: &Value| match cell.text().unwrap_or_default().to_uppercase().as_str() {
            "RMB" | "人民币" | "元" => Ok(Currency::yuan()),
            code => code.parse().map_err(|why| FieldError::new(FieldCode::InvalidCurrency, why)),
        };
    let above = above.filter(|_| *row.get("product") == Value::Empty);
    let inherited = above.and_then(|sale| sale.product.get("currency")?.as_str()?.parse().ok());
    let currency =
        faults.note(row.read("currency", parse_currency))?.or(inherited).or(usual.cloned());
    let currency = faults.note(currency.ok_or_else(|| {
        row.fault(
            "currency",
            FieldCode::Required,
            "is required, since the shop has no usual currency",
        )
    }))?;
    let modes = [
        ("firstcome firstcomefirstserved fcfs 先到先得 秒杀", json!("first_come")),
        ("fairstart 公平开抢 公平开售", json!("fair_start")),
        ("draw raffle 抽签", json!("draw")),
    ];
    let flags = [("yes y true 1 x 是", json!(true)), ("no n false 0 否", json!(false))];

    let mut sale =
        Planned { rows: vec![row], product: Map::new(), terms: Map::new(), variants: Vec::new() };
    let (mut variant, mut is_whole) = (Map::new(), true);
    for Column { name, .. } in LAYOUT.columns {
        let parse = |cell: &Value| match *name {
            "price" | "list_price" | "shipping_fee" => {
                amounts::money(cell, &currency).map(Json::from)
            }
            "stock" | "per_buyer_limit" => amounts::count(cell).map(Json::from),
            "starts_at" | "ends_at" | "draw_at" => {
                times::instant(cell, zone).map(|instant| json!(instant))
            }
            "mode" => choice(cell, &modes),
            "published" => choice(cell, &flags),
            // A size such as 42.5 is a number in a workbook.
            "variant" if matches!(cell, Value::Number(_)) => Ok(json!(cell.text())),
            "variant" => code(cell).map(|_| json!(cell.text())),
            "sku" => code(cell).map(Json::from),
            _ => Ok(json!(cell.text())),
        };
        let cell = faults.note(row.read(name, parse));
        is_whole &= cell.is_some();
        let Some(value) = cell.flatten() else { continue };
        let (fields, field) = match *name {
            "product" => (&mut sale.product, "name"),
            "variant" => (&mut variant, "name"),
            "stock" => (&mut variant, "total_stock"),
            "sku" => (&mut variant, "sku"),
            "list_price" | "currency" | "brand" | "title" | "description" | "image_url" => {
                (&mut sale.product, *name)
            }
            _ => (&mut sale.terms, *name),
        };
        fields.insert(field.to_owned(), value);
    }
    sale.product.insert("currency".to_owned(), json!(currency));
    sale.variants.push(variant.into());
    // Cells that are merged downwards have their value in the first row only.
    if let Some(above) = above {
        sale.product = above.product.clone().into_iter().chain(sale.product).collect();
        sale.terms = above.terms.clone().into_iter().chain(sale.terms).collect();
    }
    is_whole.then_some(sale)
}

/// Takes in a further row's cells, and names any that contradicts the sale.
fn merge(
    known: &mut Map<String, Json>,
    more: Map<String, Json>,
    (first, row): (&Row, &Row),
    faults: &mut Faults,
) {
    for (field, value) in more.into_iter().filter(|(field, _)| field != "name" && field != "brand")
    {
        if *known.entry(&field).or_insert_with(|| value.clone()) != value {
            faults.add(row.fault(
                &field,
                FieldCode::Conflicting,
                format!("differs from row {}, which has the same product and start", first.number),
            ));
        }
    }
}

pub fn plan<'a>(
    rows: &'a [Row],
    shop: (Option<&Currency>, TimeZone),
    faults: &mut Faults,
) -> Vec<Planned<'a>> {
    let (mut sales, mut above): (Vec<Planned>, Option<usize>) = (Vec::new(), None);
    let mut places = std::collections::HashMap::new();
    for row in rows {
        let Some(mut new) = read(row, above.map(|place| &sales[place]), shop, faults) else {
            continue;
        };
        let place = *places
            .entry((new.product_key(), new.terms.get("starts_at").cloned()))
            .or_insert(sales.len());
        above = Some(place);
        if let Some(sale) = sales.get_mut(place) {
            merge(&mut sale.product, new.product, (sale.rows[0], row), faults);
            merge(&mut sale.terms, new.terms, (sale.rows[0], row), faults);
            sale.rows.push(row);
            sale.variants.append(&mut new.variants);
        } else if place < MAX_SALES {
            sales.push(new);
        } else {
            let too_many = FieldError::new(
                FieldCode::TooMany,
                format!("is past the {MAX_SALES} sales that a file may have"),
            );
            faults.add(row.at("product", too_many.with_maximum(MAX_SALES as i64)));
            break;
        }
    }
    sales
}
