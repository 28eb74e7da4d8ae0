#[test]
fn the_committed_spec_is_the_one_that_the_code_generates() {
    let committed = include_str!("../../openapi.yaml");
    assert!(
        committed == flashsale::app::openapi_yaml(),
        "openapi.yaml is out of date; run `make openapi`"
    );
}
