//! Turns what a merchant writes into HTML that is safe to put in a page.

use std::collections::HashSet;
use std::sync::LazyLock;

use itertools::Itertools;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

const TAGS: &str = "a blockquote br code del em h2 h3 h4 h5 h6 hr img li ol p pre strong \
    table tbody td th thead tr ul";

static SANITISER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .tags(TAGS.split_whitespace().collect())
        .url_schemes(HashSet::from(["https", "http", "mailto", "tel"]))
        .set_tag_attribute_value("img", "loading", "lazy");
    sanitiser
});

/// CommonMark with tables and strikethrough. As in a chat, a line break is kept and HTML is shown as
/// it was typed. Headings start at `h2`, because the page has its own `h1`.
pub fn markdown_to_html(markdown: &str) -> String {
    let level = |level| HeadingLevel::max(level, HeadingLevel::H2);
    let events = parse(markdown).flat_map(|event| match event {
        Event::SoftBreak => vec![Event::HardBreak],
        Event::InlineHtml(text) => vec![Event::Text(text)],
        Event::Html(line) if line.ends_with('\n') => vec![Event::Text(line), Event::HardBreak],
        Event::Html(line) => vec![Event::Text(line)],
        Event::Start(Tag::HtmlBlock) => vec![Event::Start(Tag::Paragraph)],
        Event::End(TagEnd::HtmlBlock) => vec![Event::End(TagEnd::Paragraph)],
        Event::Start(Tag::Heading { level: typed, id, classes, attrs }) => {
            vec![Event::Start(Tag::Heading { level: level(typed), id, classes, attrs })]
        }
        Event::End(TagEnd::Heading(typed)) => vec![Event::End(TagEnd::Heading(level(typed)))],
        other => vec![other],
    });
    let mut unsafe_html = String::new();
    html::push_html(&mut unsafe_html, events);
    SANITISER.clean(&unsafe_html).to_string()
}

/// The words of a Markdown text, on one line.
pub fn markdown_to_text(markdown: &str) -> String {
    let pieces = parse(markdown).map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => text,
        Event::Start(_)
        | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {
            "".into()
        }
        _ => " ".into(),
    });
    pieces.format("").to_string().split_whitespace().join(" ")
}

/// Keeps every character and every line break.
pub fn plain_text_to_html(text: &str) -> String {
    format!("<p>{}</p>", text.lines().map(escape).join("<br>"))
}

/// For an element's text or a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(&mut escaped, text);
    escaped
}

fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn markdown_reads_as_it_was_typed() {
        for (typed, html) in [
            (
                "# Fit\nTrue to **size**\nWide",
                "<h2>Fit</h2><p>True to <strong>size</strong><br>Wide</p>",
            ),
            ("Ages <12 & <b>up</b>", "<p>Ages &lt;12 &amp; &lt;b&gt;up&lt;/b&gt;</p>"),
            ("<script>\nalert(1)</script>", "<p>&lt;script&gt;<br>alert(1)&lt;/script&gt;</p>"),
            ("[a](javascript:alert(1))", r#"<p><a rel="noopener noreferrer">a</a></p>"#),
            (
                "[a](/pages/terms)",
                r#"<p><a href="/pages/terms" rel="noopener noreferrer">a</a></p>"#,
            ),
        ] {
            assert_eq!(markdown_to_html(typed).replace('\n', ""), html);
        }
        assert_eq!(markdown_to_text("# Fit\n- un**believ**able\n- [b](/c)"), "Fit unbelievable b");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_listed_tags_and_harmless_links_come_out(
            typed in r#"(<script>|<img src=x onerror=a>|\]\(javascript:a\)|\]\(data:a\)|[\[\]()<>!*`"\n a#|-]){0,30}"#
        ) {
            for html in [markdown_to_html(&typed), plain_text_to_html(&typed)] {
                for tag in html.split('<').skip(1) {
                    let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
                    prop_assert!(TAGS.split_whitespace().contains(&name), "{html}");
                }
                for link in [r#"href="javascript:"#, r#"src="javascript:"#, r#"href="data:"#] {
                    prop_assert!(!html.contains(link), "{html}");
                }
            }
        }
    }
}
