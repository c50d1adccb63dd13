//! The one downloaded model that every test shares.

use std::path::Path;
use std::sync::LazyLock;

use corbel::llm::Quick;
use corbel::store::Home;

/// A home under `target/` that holds the quick model. Tests that change a home make their own and share this one.
pub fn model_home() -> &'static Home {
    static HOME: LazyLock<Home> = LazyLock::new(|| {
        let home = Home::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join("model-home"));
        Quick::open(&home, false, &|_| {}).expect("the quick model should download");
        home
    });
    &HOME
}
