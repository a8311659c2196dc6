"""The order in which the kinds claim a text: the more that a form shows of what it is, the sooner."""

from tf_tts.text.english import (
    abbreviations,
    addresses,
    amounts,
    arithmetic,
    capitals,
    codes,
    dates,
    internet,
    measures,
    money,
    ranges,
    roman,
    signs,
    telephones,
    times,
)

# Said whole, even where a user's lexicon has one of their words.
ADDRESSES = (internet.addresses, internet.paths)
OTHERS = (
    *(signs.decorations, dates.compact, internet.bare_endings, codes.hexadecimals, internet.tags, internet.identifiers),
    # Groups of digits.
    *(dates.year_first, amounts.idioms, dates.all_numeric, codes.network_addresses, dates.month_and_year),
    *(telephones.telephones, telephones.extensions, telephones.dialed, times.zone_offsets, amounts.signs),
    *(addresses.highways, roman.world_wars),
    # Numbers with a sign, a name or a unit.
    *(money.prices, money.prices_before_their_sign, ranges.verses, times.durations, times.clock_times),
    *(times.military_times, times.compact_durations, addresses.house_numbers, addresses.street_sides),
    *(dates.day_then_month, dates.month_then_day, dates.further_days, dates.eras),
    *(codes.tax_plans, codes.wireless_standards, codes.versions, amounts.calibers),
    *(
        amounts.scientific,
        amounts.averages,
        amounts.typeset_fractions,
        amounts.slashed_pairs,
        amounts.ordinals,
        amounts.magnitudes,
    ),
    *(measures.coordinates, measures.feet_and_inches, measures.measures, measures.bare_units),
    *(money.small_change, amounts.spaced_numbers, dates.decades, arithmetic.crosses),
    # Shortened words.
    *(addresses.streets, addresses.states, addresses.postal_codes, dates.short_names, dates.calendar_ranges),
    *(signs.slashed_words, abbreviations.dotted_letters, roman.numerals, abbreviations.labels),
    *(
        abbreviations.after_ordinals,
        abbreviations.titles,
        abbreviations.versus,
        abbreviations.others,
        abbreviations.initials,
    ),
    # Bare numbers, and what stands between them.
    *(dates.year_ranges, codes.named_numbers, amounts.powers, amounts.fractions, ranges.series),
    *(arithmetic.operators, arithmetic.products, codes.codes, ranges.letter_ranges),
    *(dates.years, ranges.ratios, ranges.ranges, arithmetic.factorials, amounts.cardinals, amounts.small_digits),
    # Whatever is left.
    *(signs.marked_letters, signs.number_signs, signs.approximations, signs.stars, money.bare_signs),
    *(capitals.capitals, capitals.camel_case, capitals.letter_a, signs.greek_letters, signs.signs, signs.slashes),
)
