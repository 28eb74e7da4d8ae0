use poem_openapi::types::ParseFromJSON;
use serde_json::{Value, json};

use super::*;

/// The address after its country's rules, and the fields that they doubt.
fn judged(country: &str, fields: Value) -> (Address, String) {
    let mut typed =
        json!({"name": "A", "phone": "1", "country": country, "line1": "1 High Street"});
    typed.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let mut address = Address::parse_from_json(Some(typed)).ok().unwrap();
    let doubts = address.follow(country.parse().unwrap());
    (address, doubts.iter().map(|doubt| &doubt.pointer).join(" "))
}

fn postal_code(country: &str, typed: &str) -> Option<String> {
    let country = country.parse().unwrap();
    let codes = AddressFormat::of(country).postal_codes.as_ref().unwrap();
    codes.read(&postal_code::tidy(typed), country)
}

#[test]
fn a_postal_code_is_written_as_its_country_does() {
    for (country, typed, written) in [
        ("US", "941031234", "94103-1234"),
        ("US", "94103 – 1234", "94103-1234"),
        ("PR", "009301234", "00930-1234"),
        ("GB", "sw1a1aa", "SW1A 1AA"),
        ("GB", "m25bq", "M2 5BQ"),
        ("GB", "bfpo 61", "BFPO 61"),
        ("CA", "k1a-0b1", "K1A 0B1"),
        ("NL", "1012ab", "1012 AB"),
        ("DE", "D-10115", "10115"),
        ("FR", "75 001", "75001"),
        ("SE", "SE-11455", "114 55"),
        ("LU", "L1234", "1234"),
        ("LV", "1073", "LV-1073"),
        ("PL", "00950", "00-950"),
        ("BR", "01.310-100", "01310-100"),
        ("JP", "〒１５４ー００２３", "154-0023"),
        ("EG", "١٢٤١١", "12411"),
        ("IN", "110 034", "110034"),
    ] {
        assert_eq!(postal_code(country, typed).as_deref(), Some(written), "{country} {typed}");
    }
    for (country, typed) in
        [("US", "hello"), ("US", "2134"), ("GB", "SW1A"), ("CN", "三一零"), ("DE", "-")]
    {
        assert_eq!(postal_code(country, typed), None, "{country} {typed}");
    }
}

#[test]
fn every_published_example_and_name_is_taken_however_it_is_spaced() {
    for country in Country::all() {
        let (format, code) = (AddressFormat::of(country), &country.to_string());
        for example in format.postal_codes.iter().flat_map(|codes| &codes.examples) {
            let written = postal_code(code, example);
            let squeezed = example.to_lowercase().replace([' ', '-'], "");
            assert!(written.is_some(), "{code} {example}");
            assert_eq!(postal_code(code, &squeezed), written, "{code} {example}");
        }
        for region in &format.regions {
            for name in [&region.value, &region.name].into_iter().chain(&region.latin_name) {
                let found = region::find(&format.regions, &name.to_lowercase(), code);
                assert_eq!(found.map(|one| &one.value), Some(&region.value), "{code} {name}");
            }
            for city in region.cities.iter().flatten() {
                assert_eq!(region.city(&city.name).unwrap().name, city.name);
                assert!(
                    !city.districts.iter().any(|name| city.lacks_district(name)),
                    "{}",
                    city.name
                );
            }
        }
    }
}

#[test]
fn a_region_is_known_by_any_of_its_names_and_keeps_the_script_of_its_address() {
    for (country, typed, street, stored) in [
        ("US", "new  york", "1 Main St", "NY"),
        ("US", "Washington, D.C.", "1 Main St", "DC"),
        ("US", "us-ca", "1 Main St", "CA"),
        ("CA", "QUÉBEC", "1 rue Haute", "QC"),
        ("CA", "Colombie-Britannique", "1 Main St", "BC"),
        ("BR", "sao paulo", "Rua Um, 1", "SP"),
        ("IE", "cork", "1 Main St", "Co. Cork"),
        ("JP", "東京", "丸の内1-1", "東京都"),
        ("JP", "tokyo", "丸の内1-1", "東京都"),
        ("JP", "tokyo", "1-1 Marunouchi", "Tokyo"),
        ("TW", "臺北市", "信義路1號", "台北市"),
        ("CN", "浙江", "文三路1号", "浙江省"),
        ("CN", "广西省", "民族大道1号", "广西壮族自治区"),
        ("CN", "Zhejiang", "文三路1号", "浙江省"),
    ] {
        let (address, _) = judged(country, json!({"region": typed, "line1": street}));
        assert_eq!(address.region.unwrap(), stored, "{typed}");
    }
    assert_eq!(judged("CN", json!({"city": "杭州"})).0.region.unwrap(), "浙江省");
}

#[test]
fn each_country_doubts_what_its_rules_rule_out() {
    for (country, fields, doubted) in [
        ("US", json!({}), "/region /postal_code"),
        ("US", json!({"region": "Narnia", "postal_code": "hello"}), "/region /postal_code"),
        ("US", json!({"region": "NY", "postal_code": "94103"}), "/postal_code"),
        ("US", json!({"region": "CA", "postal_code": "94103"}), ""),
        ("GB", json!({"region": "Kent", "postal_code": "CT1 2EH"}), ""),
        ("IE", json!({"region": "Dublin 4"}), ""),
        ("QA", json!({}), ""),
        ("QA", json!({"postal_code": "00000"}), ""),
        ("CN", json!({"region": "浙江省", "city": "杭州市"}), ""),
        ("CN", json!({"region": "浙江", "city": "义乌"}), ""),
        ("CN", json!({"region": "吉林", "city": "延边州", "district": "延吉"}), ""),
        ("CN", json!({"region": "北京", "city": "市辖区", "district": "朝阳区"}), ""),
        ("CN", json!({"region": "Jiangsu", "city": "Suzhou"}), ""),
        ("CN", json!({"region": "北京市", "city": "杭州市"}), "/city"),
        ("CN", json!({"region": "浙江省", "city": "杭州市", "district": "朝阳区"}), "/district"),
        ("CN", json!({"region": "浙江省", "city": "杭州市", "postal_code": "31"}), "/postal_code"),
        ("CN", json!({"region": "香港", "city": "九龙"}), "/region"),
    ] {
        assert_eq!(judged(country, fields.clone()).1, doubted, "{country} {fields}");
    }
}

#[test]
fn a_number_of_an_unknown_range_needs_its_country_code_and_a_possible_length() {
    for (typed, country, expected) in [
        ("010-6552 9988", "CN", Some("+861065529988")),
        ("(+86) 138.0013.8000", "US", Some("+8613800138000")),
        ("+1 299 555 0123", "US", Some("+12995550123")),
        ("299 555 0123", "US", None),
        ("+1 415 555 012", "US", None),
        ("+1 555 0123", "US", None),
        ("+7122345678", "RU", None),
    ] {
        assert_eq!(e164(typed, country.parse().unwrap()).as_deref(), expected, "{typed}");
    }
}
