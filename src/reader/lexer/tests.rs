use super::*;
use crate::units::significant;

fn numbers(text: &str) -> String {
    let shown = |number: Number| match number.quantity() {
        Some(quantity) => quantity.to_string(),
        None => significant(number.value, 12),
    };
    lex(text).iter().filter_map(Atom::number).map(shown).collect::<Vec<_>>().join("; ")
}

#[test]
fn reads_numbers_as_engineers_write_them() {
    for (text, expected) in [
        ("250x450mm, 4N20, R10@200", "250; 450 mm; 4; 20; 10; 200"),
        ("2'-6\" by 13'-3\", 1-1/4\" clr, 2¾\"", "30 in; 13.25 ft; 1.25 in; 2.75 in"),
        ("11 ft 9 in, ten foot six high", "11.75 ft; 10.5 ft"),
        ("E = 29,500 ksi, 30 000 MPa, 4,5 m, 3,125 m", "29500 ksi; 30000 MPa; 4.5 m; 3.125 m"),
        ("0,4,8,12 m and [[1,2],[3,4]]", "0; 4; 8; 12 m; 1; 2; 3; 4"),
        (r"$2.1 \times 10^{8}\,\text{kN/m}^2$, 4.4×10⁻³ m⁴, 7e-4 m4", "210000000 kPa; 0.0044 m^4; 0.0007 m^4"),
        ("3 kN/sq.m, 90 sq in, 44 pounds per foot", "3 kPa; 90 in^2; 44 lb/ft"),
        ("two hundred and fifty, an inch and a half, three point six metres", "250; 1.5 in; 3.6 m"),
        ("half a metre, three eighths, twenty-four inches, a pair", "0.5 m; 0.375; 24 in; 2"),
        ("4 in the top, 6000 in Y, 10 in x 20 in", "4; 6000; 10 in; 20 in"),
        ("3,417·10^-3 m4, 2,278E-3, mark \"C3\", 450 x 150 in slab", "0.003417 m^4; 0.002278; 3; 450; 150"),
        ("2,700×10⁶ mm4, Ø0,40 m, 2Ø12,5", "2.7e9 mm^4; 0.4 m; 2; 12.5"),
        ("x=0,15,30 h=11,10 ft", "0; 15; 30; 11; 10 ft"),
        ("150 in-situ slab, 350 square in C35, \"T10@175\"", "150; 350; 35; 10; 175"),
        ("a half-dozen, 9 ft 8 in each, by 50 in width", "6; 116 in; 50"),
        ("Ø8/20, C25/30, at (-50, 10)", "8; 20; 25; 30; -50; 10"),
    ] {
        assert_eq!(numbers(text), expected, "{text}");
    }
}

#[test]
fn a_cell_knows_its_column() {
    for table in
        ["| part | A (cm2) |\n|---|---|\n| post | 91 |", "part\tA (cm2)\r\npost\t91", "part   A (cm2)\npost   91"]
    {
        let atoms = lex(table);
        let cell = atoms.iter().find(|atom| atom.text == "91").unwrap();
        let header: Vec<_> = atoms[cell.header.clone().unwrap()].iter().map(|atom| atom.text.as_str()).collect();
        assert_eq!(header, ["a", "(", "cm2", ")"], "{table}");
    }
}

#[test]
fn any_text_gives_atoms_that_lie_within_it() {
    let pieces =
        ["1", "0", ",", ".", "/", "2", " ", "'", "\"", "e", "-", "x", "10^", "\\", "{", "}", "½", "²", "m", "in"];
    let words =
        ["ft", "and a half", "hundred", "point", "six", "\n", "|", "\t", "(", ")", "\\begin", "é", "inch", "**"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String =
            (0..random.usize(..12)).map(|_| *random.choice([&pieces[..], &words].concat().iter()).unwrap()).collect();
        for atom in lex(&text) {
            assert!(text.get(atom.span.clone()).is_some_and(|source| !source.is_empty()), "{text:?}");
            assert!(atom.number().is_none_or(|number| number.value.is_finite()), "{text:?}");
        }
    }
}
