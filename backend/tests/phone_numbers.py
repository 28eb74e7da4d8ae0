"""Prints, as JSON, what Google's libphonenumber makes of numbers of every region and type."""

import json
import random
import re

import phonenumbers as peer
from phonenumbers import PhoneNumberFormat as Format
from phonenumbers import PhoneNumberType as Type

random.seed(1)


def reading(region, typed):
    try:
        number = peer.parse(typed, region)
    except peer.NumberParseException:
        return None
    if not peer.is_valid_number(number):
        return None
    return {
        "e164": peer.format_number(number, Format.E164),
        "spaced": " ".join(re.findall(r"[+\d]+", peer.format_number(number, Format.INTERNATIONAL))),
        "mobile": peer.number_type(number) in (Type.MOBILE, Type.FIXED_LINE_OR_MOBILE),
        "country": peer.region_code_for_number(number),
    }


def spellings(region):
    for kind in sorted(peer.supported_types_for_region(region)):
        example = peer.example_number_for_type(region, kind)
        for form in (Format.NATIONAL, Format.INTERNATIONAL):
            yield region, peer.format_number(example, form)
        for abroad in ("CN", "US", "RU"):
            yield abroad, peer.format_out_of_country_calling_number(example, abroad).replace("~", " ")
        # Neighbours of the example, among them those that begin as a prefix or the calling code does.
        national, code = peer.national_significant_number(example), str(example.country_code)
        for start in (national[:1], national[:3], code, peer.ndd_prefix_for_region(region, True) or ""):
            digits = (start + "".join(random.choices("0123456789", k=len(national))))[: len(national)]
            yield region, digits
            yield region, f"+{code} {digits}"


regions = sorted(peer.SUPPORTED_REGIONS)
print(json.dumps({
    "countries": [{"code": code, "calling_code": peer.country_code_for_region(code)} for code in regions],
    "cases": [[country, typed, reading(country, typed)] for region in regions for country, typed in spellings(region)],
}))
