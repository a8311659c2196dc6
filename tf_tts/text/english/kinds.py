"""The order in which the kinds claim a text: the more that a form shows of what it is, the sooner."""

from tf_tts.text.english import (
    abbreviations,
    addresses,
    amounts,
    arithmetic,
    capitals,
    codes,
    compass,
    dates,
    dialect,
    durations,
    fractions,
    internet,
    measures,
    money,
    old_money,
    ranges,
    roman,
    signs,
    technical,
    telephones,
    times,
)

# Said whole, even where a user's lexicon has one of their words.
ADDRESSES = (internet.addresses, internet.paths)
OTHERS = (
    signs.decorations, old_money.sums, old_money.slashed_sums, old_money.guineas, dialect.stammers, compass.axes,
    dates.compact, internet.bare_endings, codes.hexadecimals, internet.tags, internet.identifiers,
    # Groups of digits.
    times.broadcast_times, dates.year_first, fractions.idioms, dates.all_numeric, codes.network_addresses,
    codes.long_network_addresses, dates.month_and_year, telephones.telephones, telephones.extensions,
    telephones.dialed, times.zone_offsets, amounts.signs, addresses.highways, roman.world_wars,
    # Numbers with a sign, a name or a unit.
    money.fractional_prices, money.prices, money.prices_before_their_sign, ranges.verses,
    durations.durations, times.times_without_colons,
    times.clock_times, times.military_times, times.continental_times, times.short_halves, times.short_oclocks,
    durations.compact_durations, durations.race_times, durations.seconds_left,
    addresses.house_numbers, addresses.street_sides,
    dates.day_then_month, dates.month_then_day, dates.further_days, dates.eras, dates.eras_before_years,
    codes.tax_plans, codes.wireless_standards, codes.versions, amounts.calibers, amounts.scientific, amounts.averages,
    fractions.typeset_fractions, fractions.mains_supplies, fractions.apertures, fractions.slashed_pairs,
    fractions.large_fractions, amounts.ordinals, amounts.magnitudes,
    measures.coordinates, measures.feet_and_inches, measures.measures, measures.bare_units,
    money.small_change, amounts.spaced_numbers, dates.decades, arithmetic.crosses,
    # Shortened words.
    addresses.streets, compass.points, addresses.states, addresses.postal_codes,
    dates.weekday_ranges, dates.short_names, dates.calendar_ranges,
    signs.slashed_words, abbreviations.dotted_letters, abbreviations.spaced_latin, roman.numerals,
    abbreviations.labels, abbreviations.after_ordinals, abbreviations.titles, abbreviations.versus,
    abbreviations.others, abbreviations.initials,
    # Bare numbers, and what stands between them.
    dates.year_ranges, codes.named_numbers, amounts.powers, fractions.fractions, ranges.series,
    arithmetic.operators, arithmetic.quotients, arithmetic.products,
    ranges.labelled_ranges, ranges.school_grades, codes.codes, ranges.lettered_items, ranges.letter_ranges,
    dates.years, ranges.ratios, ranges.ranges, ranges.named_ends, ranges.marked_ends, ranges.loose_ranges,
    ranges.worded_ranges, arithmetic.factorials, amounts.cardinals, amounts.small_digits,
    # Whatever is left.
    signs.marked_letters, signs.number_signs, signs.approximations, signs.stars, money.bare_signs,
    technical.technical_words, capitals.capitals, capitals.camel_case, capitals.letter_a,
    dialect.hyphens_after_letters, signs.greek_letters, signs.signs, signs.slashes,
)  # fmt: skip
