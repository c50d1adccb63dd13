//! File names that Windows accepts and that cannot leave their folder.

/// Leaves room for a folder and an ending within Windows' 260 characters, and within 255 bytes elsewhere.
const MOST_BYTES: usize = 100;

/// `typed` as one safe file name, or `None` if nothing of it is usable.
pub fn safe_name(typed: &str) -> Option<String> {
    // Direction overrides would show a name with another ending than it has.
    let forbidden = |c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c) || ('\u{202a}'..='\u{202e}').contains(&c);
    let loose = |c: char| c == '.' || c.is_whitespace();
    let parts = typed.split(forbidden).filter(|part| !part.chars().all(loose));
    let joined = parts.collect::<Vec<_>>().join("-");
    let joined = joined.trim_start_matches(|c| loose(c) || c == '-');
    let name = joined[..joined.floor_char_boundary(MOST_BYTES)].trim_end_matches(loose);
    let device = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let port = device.strip_prefix("COM").or(device.strip_prefix("LPT"));
    let reserved = matches!(device.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|digit| digit.chars().count() == 1 && "0123456789¹²³".contains(digit));
    (!name.is_empty()).then(|| if reserved { format!("_{name}") } else { name.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_in_their_folder_and_suit_windows() {
        for (typed, safe) in [
            ("B12", Some("B12")),
            ("Träger 3.1", Some("Träger 3.1")),
            ("HSS6X6X1/2", Some("HSS6X6X1-2")),
            ("../../up", Some("up")),
            (r"C:\jobs\b1", Some("C-jobs-b1")),
            ("con.dxf", Some("_con.dxf")),
            ("LPT1", Some("_LPT1")),
            ("column", Some("column")),
            ("--force. ", Some("force")),
            ("a\nb", Some("a-b")),
            ("..", None),
            ("", None),
        ] {
            assert_eq!(safe_name(typed).as_deref(), safe, "{typed:?}");
        }
        assert_eq!(safe_name(&"梁".repeat(200)).unwrap().len(), 99);
    }
}
