"""The English grammar alone, without a model.

A rule is written "modality subject:action", then any parts as [name=value].
"""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuild.extract import annotate
from kgbuild.extract.labelling import Labelling
from kgbuild.markup import Markup
from kgbuild.read import parse

RULES = {
    # Where the main clause begins
    "In wet weather do not mow the bank.": ["prohibition :mow [conditions=In wet weather]"],
    "When the tutor arrives sit down, open the book and read it.": [
        "recommendation :sit down",
        "recommendation :open",
        "recommendation :read",
    ],
    "If you damage a door, window or lock, you MUST tell us.": ["obligation you:tell"],
    "After dark, guests, staff and drivers must sign in.": [
        "obligation guest+staff+driver:sign in"
    ],
    "If, for instance, you are late, do not knock.": ["prohibition :knock"],
    "B Check the gauge.": ["recommendation :check"],
    "Queue at the gate.": ["recommendation :queue [places=gate]"],
    # Later clauses
    "Decks get wet, so take extra care.": ["recommendation :take care"],
    "This means you MUST NOT dive.": ["prohibition you:dive"],
    "Be quiet, do not slam the door or drop the lid.": [
        "recommendation :be quiet",
        "prohibition :slam",
        "prohibition :drop",
    ],
    "Do not wake the cattle and avoid blocking the gate.": [
        "prohibition :wake",
        "discouragement :block",
    ],
    "You must not ring unless it is late and you need to get in.": ["prohibition you:ring"],
    "Wear a harness, which must fit.": ["recommendation :wear", "obligation harness:fit"],
    "Slow down and hold back if a gate opens.": [
        "recommendation :slow down [conditions=if a gate opens]",
        "recommendation :hold back",
    ],
    # Modals
    "You must only dive when the flag is up.": [
        "permission you:dive [conditions=when the flag is up]"
    ],
    "The lift MUST ONLY be used by staff.": ["permission staff:use [objects=lift]"],
    "It is an offence not to return the form.": ["obligation :return"],
    "It is safer not to swim alone.": ["discouragement :swim"],
    "It is recommended that guests book early.": ["recommendation guest:book"],
    "On no account may pupils climb the wall.": ["prohibition pupil:climb"],
    "A person who obstructs a warden commits an offence.": ["prohibition person:obstruct"],
    "The council may, by notice, require a survey.": ["permission council:require"],
    "Dogs are not allowed on the beach.": ["prohibition :have [objects=dog] [places=beach]"],
    "No diving in the dock.": ["prohibition :dive [places=dock]"],
    "DO NOT FEED THE GOATS.": ["prohibition :feed [objects=goat]"],
    "Never lean out or throw litter.": ["prohibition :lean out", "prohibition :throw"],
    "A novice may not fly a kite more than 30 metres above the beach.": [
        "prohibition novice:fly [objects=kite] [manners=more than 30 metres above the beach]"
    ],
    # Verbs that the dictionary lacks
    "Never pipette acid.": ["prohibition :pipette [objects=acid]"],
    "Autoclave all flasks.": ["recommendation :autoclave [objects=flask]"],
    "Flasks must be autoclaved.": ["obligation :autoclave [objects=flask]"],
    # Actions
    "Check saws, drills and other tools every week.": [
        "recommendation :check [manners=every week]"
    ],
    "Check the ropes and other gear daily.": ["recommendation :check [manners=daily]"],
    "Turn on the fan, but do not turn on a slope.": [
        "recommendation :turn on [objects=fan]",
        "prohibition :turn [places=slope]",
    ],
    "Switch the pump off.": ["recommendation :switch off [objects=pump]"],
    "Tenants must comply with the notice.": ["obligation tenant:comply with [objects=notice]"],
    "Be especially careful of swans.": ["recommendation :be careful [objects=swan]"],
    "You must be able to swim.": ["obligation you:be able to swim"],
    "Make sure you wear gloves.": ["recommendation you:wear [objects=glove]"],
    "Do not eat and swim.": ["prohibition :eat and swim"],
    "Do not be misled by calm water.": ["prohibition :be misled"],
    "Drains must be kept clean.": ["obligation :keep clean [objects=drain]"],
    "Cover wet or icy steps.": ["recommendation :cover [objects=wet step;icy step]"],
    # Subjects and places
    "Ferries have priority. They must sound a horn.": ["obligation ferry:sound"],
    "If a ladder is cracked it must be destroyed.": ["obligation :destroy [objects=ladder]"],
    "Skippers aged 16 or over may hire a launch.": [
        "permission skipper:hire [conditions=Skippers aged 16 or over]"
    ],
    "Do not moor in a bay marked with a cross.": [
        "prohibition :moor [places=bay] [conditions=in a bay marked with a cross]"
    ],
    "| Who | Rule |\n|---|---|\n| Child | A vest must be worn |": [
        "obligation :wear [conditions=Child]"
    ],
    # No rule
    "Walkers may suddenly cross the track.": [],
    "Barges cannot turn quickly.": [],
    "Sparks may fly.": [],
    "A sign may be provided.": [],
    "This should ease the strain.": [],
    "The aim is to save water.": [],
    "Figure 2: Do not block the hatch": [],
    "Keep left": [],
    "If you call them they will, where possible, send a boat.": [],
    "Nothing in this section shall prevent a rescue.": [],
    "Frost will\n\n- make paths slippery\n- reduce your grip": [],
    "Guests must not must": [],  # A stray modal starts no clause.
    # Lists
    "You should\n\n- not run\n- never shout\n- walk. Use the rail": [
        "discouragement you:run",
        "discouragement you:shout",
        "recommendation you:walk",
        "recommendation :use",
    ],
    "You MUST NOT\n\n- light fires; use the stove": [
        "prohibition you:light",
        "recommendation :use",
    ],
    "Never:\n\n- block an exit": ["prohibition :block"],
    "You should stay calm and\n\n- call us": [
        "recommendation you:stay calm",
        "recommendation you:call",
    ],
    "Watch out for\n\n- swans\n- weirs": [
        "recommendation :watch out [objects=swan]",
        "recommendation :watch out [objects=weir]",
    ],
    "Do not camp:\n\n- near a spring": ["prohibition :camp [places=spring]"],
    "You must ensure that\n\n- you have a permit\n- the stove is cold": [
        "obligation you:ensure [objects=stove]",
        "obligation you:have [objects=permit]",
    ],
    "A boat may enter only if\n\n- the light is green; and\n- the fee is paid.": [
        "permission boat:enter"
    ],
    "You must not ring\n\n- at night\n\nexcept when there is a fire.": [
        "prohibition you:ring [exceptions=when there is a fire]"
    ],
}

QUANTITIES = {
    "Stay at least 30 metres (98 feet) away.": ">= 30 m, >= 98 [ft_i]",
    "Leave at least a three-second gap.": ">= 3 s",
    "Dig around 5 to 6 centimetres down.": ">= 5 cm, <= 6 cm",
    "Pupils under the age of 12 and guests aged 18 or over pay 5.": "< 12 a, >= 18 a",
    "Reply within 10 working days.": "<= 10 d",
    "| Boat | knots (km/h) |\n|---|---|\n| Tug | 5 (9) |": "= 5 [kn_i], = 9 km/h",
}

SUBCLASSES = {
    "A tug is a vessel that tows.": "tug<vessel",
    "Buoys are floats that mark a channel.": "buoy<float",
    '"Craft" means any ship, boat or barge.': "ship<craft, boat<craft, barge<craft",
    "Stow tools (such as saws or drills) below.": "saw<tool, drill<tool",
    "Heavy items, including anchors, must be tied.": "anchor<heavy item",
    "Oil the saws, drills and other tools.": "saw<tool, drill<tool",
    "Wear belts in cars, vans and other goods vehicles.": "van<goods vehicle",
    "Watch for pedestrians and other vehicles.": "",
    '"Fruit" includes pears and plums, but does not include nuts.': "pear<fruit, plum<fruit",
    '"Craft" means a boat or raft, but not a toy boat.': "raft<craft",
    "Rules for boats, including mooring and fees.": "",
    "Look for dirt in the cut, such as sand.": "",
    'Red means "Halt".': "",
}


@pytest.fixture(scope="module")
def read(extractor):
    def read(text):
        document = parse(text, "rules.md")
        markups = [Markup(sentence.text.plain) for sentence in document.sentences]
        labelling = Labelling.fitting([], [], extractor.pipeline.scheme, extractor.ontology)
        return annotate(document, markups, labelling, extractor.ontology)

    return read


@pytest.mark.parametrize("text", RULES)
def test_rules(read, text):
    rules = [rule for facts in read(text) for rule in facts.rules]
    assert [
        f"{rule.modality} {'+'.join(term.label for term in rule.subjects)}:{rule.action.label}"
        for rule in rules
    ] == [case.partition(" [")[0] for case in RULES[text]]
    for rule, case in zip(rules, RULES[text], strict=True):
        for name, values in re.findall(r"\[(\w+)=(.*?)\]", case):
            found = (getattr(part, "label", None) or part.text for part in getattr(rule, name))
            assert ";".join(found) == values


@pytest.mark.parametrize("text", QUANTITIES)
def test_quantities(read, text):
    found = [quantity for facts in read(text) for quantity in facts.quantities]
    assert ", ".join(f"{q.comparator} {q.value:g} {q.unit}" for q in found) == QUANTITIES[text]


@pytest.mark.parametrize("text", SUBCLASSES)
def test_subclasses(read, text):
    found = [pair for facts in read(text) for pair in facts.subclasses]
    assert ", ".join(f"{p.sub.label}<{p.super.label}" for p in found) == SUBCLASSES[text]


@pytest.mark.parametrize("part", ["doors, gates and ", "if it rains, ", "stop, wait and "])
def test_a_long_sentence_is_read_to_its_end(read, part):
    [facts] = read("You must close " + part * 200 + "lock hatches, but you need not stay.")
    assert facts.rules[-1].modality == "exemption"


WORDS = sorted({word for text in RULES for word in re.findall(r"\n\n-|\w+|\S", text)})


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=20).map(" ".join))
def test_any_words_give_facts_inside_the_text(read, text):
    for facts in read(text):
        assert all(0 <= rule.action.start < rule.action.end <= len(text) for rule in facts.rules)
