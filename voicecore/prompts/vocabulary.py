"""The words that fill a prompt's slots.

Each has six or more phones, is in everyday or international use, sounds unlike the others in
its slot, and can stand beside any word of the other slots without giving offence.
"""

_WORDS = {
    "time": """
        January February September October November December Wednesday Saturday yesterday recently
    """,
    "trait": """
        talented friendly confident generous creative successful popular curious intelligent
        professional respected helpful energetic experienced ambitious optimistic practical
        reliable organized dedicated sensible sociable responsible independent brilliant
        skillful visiting retired qualified delighted motivated punctual
    """,
    "person": """
        musician engineer architect scientist journalist photographer gardener designer
        professor student manager director carpenter mechanic dentist composer librarian detective
        astronaut passenger customer assistant secretary reporter translator inventor
        electrician accountant volunteer grandmother novelist programmer pharmacist captain
        historian consultant
    """,
    "action": """
        discovered collected repaired examined inspected described displayed presented
        requested received designed recommended delivered noticed painted remembered
        purchased admired decorated mentioned demonstrated imagined completed polished
    """,
    "quality": """
        beautiful wonderful colorful expensive enormous elegant traditional magnificent
        valuable original unusual excellent fantastic portable plastic delicate
        attractive remarkable familiar simple spectacular miniature gigantic fashionable
        impressive ordinary marvelous standard compact affordable interesting handmade
    """,
    "thing": """
        umbrella bicycle computer telescope calendar envelope newspaper magazine
        telephone microphone suitcase notebook wardrobe blanket trumpet violin
        necklace keyboard projector television calculator dictionary microscope motorcycle
        sculpture briefcase costume container instrument cabinet radiator thermometer
        saxophone lantern backpack ornament
    """,
    "place": """
        library hospital restaurant museum station market university factory
        institute festival stadium cinema conference exhibition academy airport
        workshop bookstore embassy terminal studio apartment cathedral cafeteria
        monument supermarket fountain observatory playground warehouse aquarium carnival
    """,
    "region": """
        Canada Australia Mexico Portugal Argentina Germany Singapore Barcelona
        Amsterdam California Chicago Toronto Finland Denmark Brazil Scotland
        Vietnam Colombia Switzerland Florida Manchester Liverpool Stockholm Vancouver
        Istanbul Alaska Belgium Jamaica Malaysia Helsinki Nairobi Panama
    """,
}

SLOTS = {slot: tuple(words.split()) for slot, words in _WORDS.items()}

# Words of time that are not months, with what leads up to them.
TIME_PHRASES = {
    "Wednesday": "on Wednesday",
    "Saturday": "on Saturday",
    "yesterday": "yesterday",
    "recently": "recently",
}
