//! The `corbel` program.

fn main() -> std::process::ExitCode {
    corbel::cli::main()
}
