//! Lists come in pages. A cursor is the sort key of the last item, so a deep page costs no more
//! than the first.

use poem_openapi::Object;
use poem_openapi::registry::{MetaSchema, MetaSchemaRef};
use poem_openapi::types::{
    ParseError, ParseFromJSON, ParseFromParameter, ParseResult, ToJSON, Type,
};

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct Page<T: ParseFromJSON + ToJSON> {
    pub items: Vec<T>,
    /// Pass it as `cursor` for the next page. Absent on the last.
    pub next_cursor: Option<String>,
}

impl<T: ParseFromJSON + ToJSON> Page<T> {
    /// A list that is short enough to need no second page.
    pub fn whole(items: Vec<T>) -> Self {
        Self { items, next_cursor: None }
    }

    /// `items` was fetched with [`Limit::fetch`].
    pub fn new<C: ToString>(mut items: Vec<T>, limit: Limit, cursor: impl Fn(&T) -> C) -> Self {
        let next_cursor = limit.cut(&mut items, cursor);
        Self { items, next_cursor }
    }
}

/// The `limit` parameter of a list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Limit(usize);

impl Limit {
    pub const DEFAULT: Self = Self(50);
    pub const MAX: Self = Self(500);

    pub fn size(self) -> usize {
        self.0
    }

    /// How many rows to fetch: one more than a page, to learn whether another follows.
    pub fn fetch(self) -> i64 {
        self.0 as i64 + 1
    }

    /// Cuts what was fetched down to a page, and returns the cursor of the next if there is one.
    pub fn cut<T, C: ToString>(
        self,
        items: &mut Vec<T>,
        cursor: impl Fn(&T) -> C,
    ) -> Option<String> {
        let more = items.len() > self.0;
        items.truncate(self.0);
        items.last().filter(|_| more).map(|last| cursor(last).to_string())
    }
}

impl Type for Limit {
    const IS_REQUIRED: bool = false;
    type RawValueType = Self;
    type RawElementValueType = Self;

    fn name() -> std::borrow::Cow<'static, str> {
        "limit".into()
    }

    fn schema_ref() -> MetaSchemaRef {
        MetaSchemaRef::Inline(Box::new(MetaSchema {
            minimum: Some(1.0),
            maximum: Some(Self::MAX.0 as f64),
            default: Some(Self::DEFAULT.0.into()),
            ..MetaSchema::new("integer")
        }))
    }

    fn as_raw_value(&self) -> Option<&Self> {
        Some(self)
    }

    fn raw_element_iter<'a>(&'a self) -> Box<dyn Iterator<Item = &'a Self> + 'a> {
        Box::new(std::iter::once(self))
    }
}

impl ParseFromParameter for Limit {
    fn parse_from_parameter(text: &str) -> ParseResult<Self> {
        let limit = text.trim().parse().ok().filter(|limit| (1..=Self::MAX.0).contains(limit));
        limit
            .map(Self)
            .ok_or_else(|| ParseError::custom(format!("must be from 1 to {}", Self::MAX.0)))
    }

    fn parse_from_parameters<I: IntoIterator<Item = A>, A: AsRef<str>>(
        all: I,
    ) -> ParseResult<Self> {
        let first = all.into_iter().next();
        first.map_or(Ok(Self::DEFAULT), |text| Self::parse_from_parameter(text.as_ref()))
    }
}
