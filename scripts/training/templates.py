"""Marked requests made from templates, for the orders and layouts that written requests show too seldom."""

from random import Random

from corpus import KINDS, Case
from grammar import draw

COLUMNS = ["columns", "columns", "column", "cols", "col"]
GIRDERS = ["girders", "girders", "beams", "girder", "beam"]
PROPERTIES = {
    "E": ["E", "Young's modulus", "elastic modulus", "modulus of elasticity", "modulus"],
    "A": ["A", "area", "cross-sectional area", "section area"],
    "Is": ["I strong", "strong-axis inertia", "strong axis I", "I33", "Imax", "I (major)", "Ix", "major-axis moment of inertia"],
    "Iw": ["I weak", "weak-axis inertia", "weak axis I", "I22", "Imin", "I (minor)", "Iy", "minor-axis moment of inertia"],
    "J": ["J", "torsional constant", "torsion constant", "It"],
}  # fmt: skip
FACES = {
    "top": ["top", "top", "upper"],
    "bottom": ["bottom", "bottom", "lower"],
    "middle": ["middle", "mid-height", "intermediate"],
}
CORRECTIONS = ["- sorry, make that", "no wait,", ", correction:", "(scratch that) now", ", I mean", "changed to", "->"]


def _listed(items: list[str], random: Random) -> str:
    return f"{', '.join(items[:-1])}{random.choice([' and ', ' and ', ', and ' if len(items) > 2 else ' and '])}{items[-1]}"


def _properties(random: Random) -> str:
    """The members' properties, in one of several orders."""
    us, tags, parts = random.random() < 0.3, list(PROPERTIES), ["columns", "girders"]
    if random.random() < 0.4:
        random.shuffle(tags)
    if random.random() < 0.3:
        tags.remove("E")
    random.shuffle(parts)
    style = random.randrange(4, 8)
    name = {
        tag: names[style] if len(names) > 7 and random.random() < 0.6 else random.choice(names[:4])
        for tag, names in PROPERTIES.items()
    }
    name |= {"columns": random.choice(COLUMNS), "girders": random.choice(GIRDERS)}
    unit = {"E": "ksi" if us else "GPa", "A": "in^2" if us else "m^2"}

    def number(tag: str) -> str:
        if tag == "E":
            return str(random.choice([29000, 3605, 4415] if us else [25, 30, 32, 200, 210]))
        return f"{10 ** (random.uniform(1, 4) if us else random.uniform(-1.5, -0.3) if tag == 'A' else random.uniform(-5, -2)):.3g}"

    def units(tag: str) -> str:
        return unit.get(tag, "in^4" if us else "m^4")

    def value(tag: str, part: str, bare: bool = False) -> str:
        return f"«{number(tag)}{'' if bare else ' ' + units(tag)}|{tag} {part}»"

    layout, bar = random.randrange(6), random.choice([" | ", "\t", ","])
    if layout == 0:
        first, second = (_listed([value(tag, part) for tag in tags], random) for part in parts)
        link = random.choice(["; for the {} they are", ". Those of the {} are", ". The {} have", "; {}:"]).format(
            name[parts[1]]
        )
        return f"The {_listed([name[tag] for tag in tags], random)} of the {name[parts[0]]} are {first}, respectively{link} {second}."
    if layout == 1:
        pairs = [
            f"{name[tag]} {random.choice(['', 'is ', '= '])}{value(tag, parts[0])} and {value(tag, parts[1])}"
            for tag in tags
        ]
        return f"{random.choice(['For', 'In', 'Properties of'])} {name[parts[0]]} and {name[parts[1]]}, respectively: {'; '.join(pairs)}."
    if layout == 2:
        rows = [
            ["member", *(f"{name[t]} ({units(t)})" for t in tags)],
            *([name[p], *(value(t, p, True) for t in tags)] for p in parts),
        ]
    elif layout == 3:
        rows = [
            ["property", *(name[p] for p in parts)],
            *([f"{name[t]} [{units(t)}]", *(value(t, p, True) for p in parts)] for t in tags),
        ]
    else:
        order = ["Is", "Iw"] if random.random() < 0.7 else ["Iw", "Is"]
        words = random.choice([{"Is": "strong", "Iw": "weak"}, {"Is": "major", "Iw": "minor"}])

        def inertias(part: str) -> str:
            a, b = (value(tag, part) for tag in order)
            x, y = (words[tag] for tag in order)
            return random.choice([
                f"{x}- and {y}-axis moments of inertia of {a} and {b}",
                f"I = {a} ({x}) and {b} ({y})",
                f"moments of inertia of {a} about the {x} axis and {b} about the {y} axis",
                f"I {x}/{y} {a} / {b}",
            ])  # fmt: skip

        def described(part: str) -> str:
            items = [
                inertias(part) if t == "Is" else f"{name[t]} {random.choice(['of ', '', '= '])}{value(t, part)}"
                for t in tags
                if t != "Iw"
            ]
            return f"{name[part].capitalize()}{random.choice([' have', ':'])} {_listed(items, random)}."

        return " ".join(map(described, parts))
    return "\n".join(bar.join(row) for row in rows)


def _beam(random: Random) -> str:
    us = random.random() < 0.5

    def bars(tags: str, count: bool = True) -> str:
        size = (
            random.choice([3, 4, 5] if not count else [5, 6, 7, 8, 9])
            if us
            else random.choice([8, 10, 12] if not count else [12, 16, 20, 25])
        )
        sized = random.choice(["#{}", "No {}", "No. {}"] if us else ["T{}", "H{}", "Ø{}", "{} mm", "{} dia"]).format(
            size
        )
        joint = random.choice(
            [" ", "-"] if us else [" nos ", " bars of ", " x "] if sized[0].isdigit() else ["", "", "-"]
        )
        return f"«{random.randint(2, 6)}{joint}{sized}|{tags}»" if count else f"«{sized}|{tags}»"

    def length(tag: str) -> str:
        low, high = {"width": (8, 24), "depth": (12, 40), "size": (10, 30), "spacing": (4, 12), "cover": (1, 2)}[tag]
        inches = random.randint(low, high)
        return (
            f"«{inches if us else inches * 25}{random.choice(['', ' in', chr(34)] if us else ['', '', ' mm'])}|{tag}»"
        )

    def corrected(mark: str, other: str) -> str:
        old = other[1:].rpartition("|")[0]
        forms = [
            f"{old} {random.choice(CORRECTIONS)} {mark}",
            f"{mark} (was {old})",
            f"{mark}, not {old}",
            f"{mark} instead of {old}",
        ]
        return random.choice(forms) if random.random() < 0.08 else mark

    sides, faces = random.sample(["width", "depth"], 2), random.sample(list(FACES)[: random.choice([2, 2, 3])], 2)
    wording = random.choice(
        [{"width": "W", "depth": "D"}, {"width": " wide", "depth": " deep"}, {"width": "w", "depth": "h"}]
    )
    symbol = random.choice(
        [{"width": "b", "depth": "h"}, {"width": "W", "depth": "D"}, {"width": "breadth", "depth": "height"}]
    )
    size = random.choice([
        f"the {sides[0]} and {sides[1]} are {length(sides[0])} and {length(sides[1])}, respectively",
        " x ".join(length(side) + wording[side] for side in sides),
        f"{' x '.join(symbol[side] for side in sides)} = {' x '.join(map(length, sides))}",
        ", ".join(f"{symbol[side]} {random.choice(['= ', ''])}{corrected(length(side), length(side))}" for side in sides),
        f"{length('size')} x {length('size')}",
    ])  # fmt: skip
    word = {face: random.choice(words) for face, words in FACES.items()}
    noun = random.choice(["bars", "layers", "steel", "reinforcement"])
    if random.random() < 0.5:
        verb = random.choice(["are", "will have", "get", "to be", ":"])
        layers = [
            f"{word[faces[0]]} and {word[faces[1]]} {noun} {verb} {bars(faces[0])} and {bars(faces[1])}, respectively"
        ]
        if random.random() < 0.3:
            layers = [
                f"{bars(faces[0])} and {bars(faces[1])} in the {word[faces[0]]} and {word[faces[1]]} respectively"
            ]
        layers += [
            f"the {word[face]} layer has {bars(face)}" for face in FACES if face not in faces and random.random() < 0.6
        ]
    else:
        form = random.choice(["{0} {1}", "{1} {0}", "{1} bars {0}", "{0} at the {1}"])
        layers = [form.format(corrected(bars(face), bars(face)), word[face]) for face in faces]
    name = random.choice(["stirrups", "links", "ties"])
    clauses = [
        size,
        *layers,
        f"{bars('link', False)} {name} {random.choice(['at', '@', 'every'])} {corrected(length('spacing'), length('spacing'))}",
    ]
    clauses += [f"cover {length('cover')}"] * random.randint(0, 1)
    random.shuffle(clauses)
    if random.random() < 0.1:
        clauses.append(
            f"{random.choice(['overall ', ''])}{sides[0]} {random.choice(['is', 'to be', '='])} {length(sides[0])}"
        )
    return random.choice(["Beam: ", "RC beam, ", ""]) + random.choice([", ", "; ", ". "]).join(clauses)


def generate(written: list[Case], random: Random) -> list[Case]:
    """Beams, requests from the grammar, and written frames with their members described anew."""
    cases = [Case("template", "beam", _beam(random)) for _ in range(len(written) // 25)]
    for kind, share in (("beam", 25), ("steel", 80), ("precast", 200), ("frame", 25)):
        cases += [
            Case("grammar", kind, draw(f"{kind}_request", random)[0].strip()) for _ in range(len(written) // share)
        ]
    for kind, share in (("beam", 40), ("column", 100), ("steel", 200), ("precast", 200), ("frame", 40)):
        changes = [draw(f"{kind}_change", random)[0].strip() for _ in range(len(written) // share)]
        cases += [Case("grammar", "change", marked, {"kind": KINDS[kind]}) for marked in changes]
    frames = [case.marked for case in written if case.intent == "frame" and "|A " in case.marked]
    for marked in random.sample(frames, min(len(frames), len(written) // 45)):
        kept = [
            line
            for line in marked.split("\n")
            if "columns»" not in line and "girders»" not in line and "members»" not in line
        ]
        kept = [line for line in kept if line.count("«") == line.count("»") > 0 and "|matrix" not in line][:3]
        kept.insert(random.choice([0, len(kept), len(kept)]), _properties(random))
        cases.append(Case("template", "frame", "\n".join(kept)))
    return cases
